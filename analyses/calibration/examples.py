"""Whole runs for the home page. Their figures are made up."""

TWO_ANALYTES = """\
Sample,Type,Analyte,Concentration (mg/L),Area,IS,Dilution
Std 1,Standard,Caffeine,0.5,2599,50123,1
Std 1,Standard,Theobromine,0.5,2091,50123,1
Std 2,Standard,Caffeine,1,5280,51058,1
Std 2,Standard,Theobromine,1,4264,51058,1
Std 3,Standard,Caffeine,2,10955,54686,1
Std 3,Standard,Theobromine,2,9032,54686,1
Std 4,Standard,Caffeine,5,23945,47884,1
Std 4,Standard,Theobromine,5,19626,47884,1
Std 5,Standard,Caffeine,10,51543,50664,1
Std 5,Standard,Theobromine,10,41912,50664,1
Std 6,Standard,Caffeine,20,116075,56701,1
Std 6,Standard,Theobromine,20,90822,56701,1
Std 7,Standard,Caffeine,50,253258,50613,1
Std 7,Standard,Theobromine,50,205959,50613,1
QC low,QC,Caffeine,1.5,8195,53919,1
QC low,QC,Theobromine,1.5,6492,53919,1
QC high,QC,Caffeine,40,204917,50932,1
QC high,QC,Theobromine,40,164165,50932,1
Cola,Unknown,Caffeine,,45419,47237,10
Cola,Unknown,Theobromine,,357,47237,10
Cola,Unknown,Caffeine,,47338,48720,10
Cola,Unknown,Theobromine,,377,48720,10
Green tea,Unknown,Caffeine,,99782,47599,10
Green tea,Unknown,Theobromine,,5492,47599,10
Green tea,Unknown,Caffeine,,111878,53287,10
Green tea,Unknown,Theobromine,,6302,53287,10
Cocoa,Unknown,Caffeine,,11042,46076,20
Cocoa,Unknown,Theobromine,,117076,46076,20
"""

ELISA = """\
Sample,Type,IL-6 (pg/mL),OD,Dilution
Std 0,Standard,0,0.057,1
Std 0,Standard,0,0.063,1
Std 1,Standard,15.6,0.220,1
Std 1,Standard,15.6,0.225,1
Std 2,Standard,31.3,0.399,1
Std 2,Standard,31.3,0.392,1
Std 3,Standard,62.5,0.714,1
Std 3,Standard,62.5,0.706,1
Std 4,Standard,125,1.178,1
Std 4,Standard,125,1.180,1
Std 5,Standard,250,1.740,1
Std 5,Standard,250,1.751,1
Std 6,Standard,500,2.246,1
Std 6,Standard,500,2.227,1
Std 7,Standard,1000,2.558,1
Std 7,Standard,1000,2.569,1
QC low,Control,45,0.549,1
QC low,Control,45,0.544,1
QC high,Control,400,2.075,1
QC high,Control,400,2.107,1
Serum A,Unknown,,0.941,2
Serum A,Unknown,,0.913,2
Serum B,Unknown,,1.879,2
Serum B,Unknown,,1.909,2
Serum C,Unknown,,0.281,2
Serum C,Unknown,,0.283,2
Serum D,Unknown,,2.721,2
Serum D,Unknown,,2.739,2
"""
