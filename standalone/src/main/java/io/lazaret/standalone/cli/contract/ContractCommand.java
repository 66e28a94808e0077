package io.lazaret.standalone.cli.contract;

import picocli.CommandLine.Command;

@Command(
        name = "contract",
        description = "Draft, test and roll back contracts.",
        subcommands = {
            TestCommand.class,
            SuggestCommand.class,
            ImportCommand.class,
            DryRunCommand.class,
            VersionCommands.ListCommand.class,
            VersionCommands.DiffCommand.class,
            VersionCommands.RollbackCommand.class
        })
public final class ContractCommand {}
