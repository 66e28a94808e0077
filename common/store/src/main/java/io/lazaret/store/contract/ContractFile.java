package io.lazaret.store.contract;

import io.lazaret.core.contract.Contract;
import io.lazaret.core.contract.ContractParser;

/** A contract with the name and the text of the file that it was read from. */
public record ContractFile(String file, String text, Contract contract) {
    public static ContractFile parse(String file, String text) {
        return new ContractFile(file, text, ContractParser.parse(file, text));
    }
}
