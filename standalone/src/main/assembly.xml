<?xml version="1.0" encoding="UTF-8"?>
<!-- It is named for its platform, whose PostgreSQL it carries. Jars are compressed already, so it is a plain tar. -->
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0">
  <id>${postgresql.platform}</id>
  <formats>
    <format>tar</format>
  </formats>
  <fileSets>
    <fileSet>
      <directory>src/main/dist</directory>
      <outputDirectory/>
      <fileMode>0755</fileMode>
      <directoryMode>0755</directoryMode>
    </fileSet>
    <fileSet>
      <directory>${project.build.directory}</directory>
      <outputDirectory/>
      <includes>
        <include>lazaret.jar</include>
        <include>lib/*</include>
      </includes>
      <fileMode>0644</fileMode>
      <directoryMode>0755</directoryMode>
    </fileSet>
    <fileSet>
      <directory>${project.basedir}/..</directory>
      <outputDirectory/>
      <includes>
        <include>README.md</include>
        <include>CHANGELOG.md</include>
        <include>docs/**</include>
        <include>helm/**</include>
      </includes>
      <fileMode>0644</fileMode>
      <directoryMode>0755</directoryMode>
    </fileSet>
  </fileSets>
</assembly>
