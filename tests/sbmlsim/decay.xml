<?xml version="1.0" encoding="UTF-8"?>
<sbml xmlns="http://www.sbml.org/sbml/level3/version2/core" level="3" version="2">
  <model id="decay" timeUnits="second">
    <listOfUnitDefinitions>
      <unitDefinition id="per_second">
        <listOfUnits><unit kind="second" exponent="-1" scale="0" multiplier="1"/></listOfUnits>
      </unitDefinition>
    </listOfUnitDefinitions>
    <listOfParameters>
      <parameter id="rate" value="0.3" units="per_second" constant="true"/>
      <parameter id="parent" value="100" units="gram" constant="false"/>
      <parameter id="product" value="0" units="gram" constant="false"/>
    </listOfParameters>
    <listOfRules>
      <rateRule variable="parent">
        <math xmlns="http://www.w3.org/1998/Math/MathML">
          <apply><times/><cn>-1</cn><ci>rate</ci><ci>parent</ci></apply>
        </math>
      </rateRule>
      <rateRule variable="product">
        <math xmlns="http://www.w3.org/1998/Math/MathML">
          <apply><times/><cn>0.0001</cn><ci>rate</ci><ci>parent</ci></apply>
        </math>
      </rateRule>
    </listOfRules>
  </model>
</sbml>
