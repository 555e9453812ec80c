"""Short articles in wikitext, written for these tests. Pass them to `running_wiki`."""

ARTICLES = {
    "Tokyo": """\
'''Tokyo''' is the capital of Japan. It lies on Tokyo Bay, on the island of \
Honshu.<ref>An atlas.</ref>

== History ==
=== Edo period ===
The city was called Edo until 1868. Tokugawa Ieyasu made it the seat of his shogunate in 1603.

=== Earthquake & war ===
The Great Kantō earthquake struck on 1 September 1923. Air raids burned much of the city in 1945.

== Population ==
About 14 million people live in the Tokyo Metropolis, and about 37 million in the Greater Tokyo \
Area. The centre is divided into 23 special wards.

== Sport ==
Tokyo held the Summer Olympics in 1964 and again in 2021.

== References ==
<references />

== Further reading ==
* <cite class="citation book">A. Writer (1999). ''A City by the Bay''.</cite>
""",
    "Edo": "#REDIRECT [[Tokyo]]",
    "Photosynthesis": """\
'''Photosynthesis''' is the process by which plants, algae and cyanobacteria use light to make \
sugar from carbon dioxide and water. It releases oxygen.

== Equation ==
The overall equation is 6 CO<sub>2</sub> + 6 H<sub>2</sub>O → \
C<sub>6</sub>H<sub>12</sub>O<sub>6</sub> + 6 O<sub>2</sub>.

== Stages ==
=== Light-dependent reactions ===
These take place in the thylakoid membranes of the chloroplast. Chlorophyll absorbs mostly blue \
and red light. Water is split, which releases the oxygen, and ATP and NADPH are made.

=== Calvin cycle ===
The Calvin cycle takes place in the stroma. The enzyme RuBisCO fixes carbon dioxide.

== Scale ==
Photosynthesis fixes about 10<sup>11</sup> tonnes of carbon a year.
""",
    "World War I": """\
'''World War I''' lasted from 28 July 1914 to 11 November 1918. The Allies, led by France, \
Britain and Russia, fought the Central Powers, led by Germany and Austria-Hungary.

== Causes ==
Gavrilo Princip shot Archduke Franz Ferdinand in Sarajevo on 28 June 1914. Austria-Hungary \
declared war on Serbia a month later.

== Course ==
=== Western Front ===
The German advance on Paris was stopped at the [[First Battle of the Marne]], from 5 to 12 \
September 1914. The battles of Verdun and the Somme followed in 1916. The United States entered \
the war in April 1917.

== Aftermath ==
The fighting ended with the armistice of 11 November 1918. The Treaty of Versailles was signed \
on 28 June 1919.
""",
    "WWI": "#REDIRECT [[World War I]]",
    "First World War": "#REDIRECT [[World War I]]",
    "First Battle of the Marne": """\
The '''First Battle of the Marne''' was fought from 5 to 12 September 1914, east of Paris, early \
in [[World War I]]. French and British armies stopped the German advance.

== Commanders ==
Joseph Joffre led the French, John French the British, and Helmuth von Moltke the Germans.

== Outcome ==
The Germans withdrew to the river Aisne and dug in, and trench warfare began.
""",
    "Marne": """\
'''Marne''' may refer to a river in France, a department, or the [[First Battle of the Marne]].
__DISAMBIG__
""",
}
