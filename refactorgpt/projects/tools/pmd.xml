<?xml version="1.0"?>
<ruleset name="RefactorGPT" xmlns="http://pmd.sourceforge.net/ruleset/2.0.0">
  <description>The rules nearest to the smells that RefactorGPT counts, with PMD's own thresholds.</description>
  <rule ref="category/java/design.xml/AvoidDeeplyNestedIfStmts"/>
  <rule ref="category/java/design.xml/CognitiveComplexity"/>
  <rule ref="category/java/design.xml/CyclomaticComplexity"/>
  <rule ref="category/java/design.xml/ExcessiveParameterList"/>
  <rule ref="category/java/design.xml/ExcessivePublicCount"/>
  <rule ref="category/java/design.xml/GodClass"/>
  <rule ref="category/java/design.xml/NcssCount"/>
  <rule ref="category/java/design.xml/NPathComplexity"/>
  <rule ref="category/java/design.xml/TooManyFields"/>
  <rule ref="category/java/design.xml/TooManyMethods"/>
  <rule ref="category/java/errorprone.xml/AvoidLiteralsInIfCondition"/>
  <rule ref="category/java/errorprone.xml/EmptyCatchBlock"/>
  <rule ref="category/java/bestpractices.xml/NonExhaustiveSwitch"/>
</ruleset>
