"""Words that say nothing of what a text is about, without their accents.

A word of another language is left out if it means something in English, such as "die" or "war".
"""

_ENGLISH = """
a about also am an and any are as at be been being but by ca can could did do does doing for from
had has have having he her here him his how i if in into is it its just many may me might much must
my of on or our please shall she should so some such than that the their them then there these they
this those to too very was we were what when where whether which while who whom whose why will with
wo would you your
"""
_GERMAN = """
aber als auch auf aus bei beim bitte da dann das dass dem den denn der des dich diese diesem diesen
dieser dieses doch du durch ein eine einem einen einer eines er es fur gibt habe haben hatte hatten
ich ihm ihn ihr ihre ihrem ihren ihrer im ist kann konnen konnte mein meine meinem meinen meiner
mich mir mit muss nach noch ob oder sein seine seinem seinen seiner sich sie sind soll uber um und
uns unser unsere viel viele vom von wann waren warum welche welchem welchen welcher welches wem wen
wenn wer werden weshalb wie wieso wir wird wo wofur woher wohin womit wurde wurden zu zum zur
"""
_CHINESE = """
的 了 是 在 和 吗 呢 吧 我 你 这 那 哪 谁 什 么 怎 请 什么 怎么 怎样 如何 为什 多少 哪些 哪个 哪里
是什 是谁 是多 是否 可以 请问 我们
"""

STOP_WORDS = frozenset(f"{_ENGLISH} {_GERMAN} {_CHINESE}".split())

SMALL_TALK = """
after again all already always another answer anybody anyone anything ask back because before best
both come each either else even ever every exactly explain find first get give go good got hello
help hey hi idea instead know last let like long look make maybe mean meant more most need never new
no not now off ok okay old once one only other out over own pls possible question quick quite really
same say see somebody someone something sorry still sure take tell thank thing think through today
try under understand up us use want way well without wonder yes yet
alle also am bekomme bin bis brauche danke die frage geht gerne hallo hat ja jetzt kein keine lange
man mehr nein nicht nun nur schon sehr vor war weiss
al au aux avec ce combien comment dans de des du elle en est et faire il je la le les ma mes mon ne
nous ou pas peut pour pourquoi puis qu quand que quel quelle qui sont sur un une votre vous
como con cual cuando cuanto del donde el hay las lo los mi para por puedo se su una y
不 有 能 会 要 可 以 为 多 少 何 如 个 一 些 里 时 候 办 到 上 去 好 谢 他 们 没 还 也 都 就 被 对
"""
"""Indexed, since they can matter, but in a question they seldom name its subject."""
