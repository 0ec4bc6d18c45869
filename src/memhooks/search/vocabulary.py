"""What is known about English words before any record is read.

A store of a few records cannot tell a common word from a rare one, so these lists do.
"""

from __future__ import annotations

from .stemmer import stem

# Words with no topic. They are neither indexed nor searched.
_FILLER = """
about above after again against all also am an and another any anybody anyone anything are aren as
at be because been before being below between both but by can cannot could couldn did didn do does
doesn doing don done during each either else etc even ever every for from had hadn has hasn have
haven having he hello her here hers herself hey hi him himself his how however if in into is isn it
its itself just let lets ll may maybe me might more most much must my myself no nor not now of off
oh ok okay on once only onto or other our ours out over own please quite rather re really same
shall she should shouldn so some somebody someone something such than thank thanks that the their
theirs them themselves then there these they this those though through to too under until up upon
us ve very via was wasn we were weren what when where whether which while who whom whose why will
with within without would wouldn yeah yes yet you your yours yourself
"""
FILLER = frozenset(_FILLER.split())

# Words that turn up in talk about anything, and then in talk about any program.
_EVERYDAY = """
able accept across act actually add ago agree ahead allow almost alone along already alright
although always amount answer anyway appear apply approach area around ask assume available avoid
away back bad base basic become begin behind believe best better big bit bottom break bring broken
call came care careful carry case cause certain chance change check choice choose clean clear close
come common compare complete consider contain continue cool correct couple course cover create
current cut day deal decide describe detail different direct down drop due early easy effect end
enough ensure entire exact example except exist expect explain extra fact fail fair fall far fast
feel few figure fill final find fine finish first fit follow forget form forward found free front
full further gave general get give given go goes going gone good got great group guess half hand
happen happy hard hear help high hold hope hour huge idea important improve include increase inside
instead interest involve issue keep kind knew know known large last late later latest lead learn
least leave left less level like likely little live long look lose lost lot love low made main make
manage many matter mean meet mention middle mind minute miss moment month move name near necessary
need never new next nice normal note nothing notice number obvious often old one open option order
original otherwise outside overall part particular pass past people per perfect perhaps person pick
piece place plan play point possible prefer present pretty previous probably problem proceed proper
provide put question quick reach read ready real reason recent regular relate remain remember
remove repeat replace require rest result right run said saw say second see seem seen send sense
sent separate set several share short show side similar simple since single slow small soon sorry
sort sound special specific start stay step still stop stuff suggest summarize summary support
suppose sure take taken talk tell term thing think third thought three time today together told
tomorrow took top total try turn two understand unless use useful usual various view wait want
watch way week well went whatever whole wish wonder word work world worth write written wrong wrote
year yesterday

app application argument branch bug build bump changelog class claude code command comment commit
config content copy data debug default delete diff directory doc document edit element error feature
field file fix folder format function generate git handle implement import info information input
install item line lint list load log logic merge message method mode module object output page path
print process program project pull push readme refactor rename repo request return revert review
save script search section select source state status string system task test text todo tool type
typo undo update user value variable verify version warning
"""

# Further words that the real prompts of all four projects in docs/search.md hold, then of three.
# The names of tools are left out, as lessons are often about them.
_IN_ALL_PROMPTS = """
access action agent ai auto background backward block browser chat checkout ci cli click codebase
codex collapse color com compat configure confirm confuse consistent context convention custom deep
define depend deploy design dev directly disable display draft enable env evaluate everything
exactly execute expand export false fetch flag future gap github history http id index instruction
investigate json key land layout link local machine manual mark markdown max md migrate model multi
multiple native operate override package pattern perform pr pre product progress prompt properly
prs public publish quality query recommend release remote report repository research resolve root
schema scope session setup ship simply skill solve spec stale standard store structure subagent
surface token track transcript true ts ui url valid workflow workspace worktree
"""
_IN_MOST_PROMPTS = """
100 accurate active addition address adopt affect alias alongside analysis analyze api architecture
assert asset attempt auth automate automatic bash batch beautiful bin binary boundary bucket built
button capture card cd claim cleaner cleanup clone cloud co collect column composite concern
conflict connect consume contract conversation core correctly count critical ctrl dark date
db definition deprecate description detect develop discuss download drive dry efficient empty
endpoint engine enter entity essential eval event exit experience expire explore extension external
extract failure flow focus force fork fully gate gh gitignore grade graph guideline host human icon
ideal identify ignore image independent indicate ingest integrate intend intent internal introduce
intuitive iteration job js jsonl launch lib llm localhost login longer loop lower maintain map match
mcp meant memory metadata min monitor nature navigate null online opportunity org organic os oss
panel parallel parse phase platform plugin png position post practice prepare preview primary
private property propose prune ran rate redirect refer refresh regression relevant render
rerun reset respect response restructure round route row runner sdk secondly self server sh shell
sign signal site size skip slightly somewhere space specify src startup straight strategy
switch sync syntax table tag team technical terminal threshold tier tmp touch tree trigger tsx txt
unknown usage utils uuid v1 var verification vs web window wire yaml
"""
# What a shared word of each kind is worth as a sign that a prompt is about a memory.
EVERYDAY, SPECIFIC, PARTICLE = 0.4, 0.6, 0.15

# Everyday words in other languages. Those without spaces count by each pair of their characters.
_EVERYDAY_ABROAD = """
aber alle als andern anderung auch auf aus ausfuhren beheben bei bitte danke das dass datei dem den
der die dies diese doch ein eine einen einmal erklaren erstellen fehler funktioniert fur gut habe
hat heute ich ist jetzt kann kannst letzte mach machen mal mich mir mit nach nachste nicht noch nur
oder schau sich sie sind und vom von warum weiter wenn wie wir wird zeig zu zum zur
algo ahora archivo cambio como con cual del ejecuta el ella en eso esta esto favor funciona gracias
hacer hay haz la las lo los mas para pero por porque prueba puedes que se sigue su un una
agora arquivo com da em erro isso nao obrigado os pode teste um uma voce
au avec ca ce cette dans de des du erreur est et faire fais fichier il je le les merci ne nous pas
peux plait pour pourquoi qui sur te tu une vous
все да давай для его еще запусти исправь как код можешь на надо не нет ошибка пожалуйста покажи
почему по проверь продолжай сделай спасибо так тест файл что это
テスト コミット プッシュ プルリクエスト エラー ファイル コード ブランチ レビュー ビルド コメント
リファクタリング マージ 実行 修正 確認 変更 追加 削除 更新 作成 説明 内容 失敗 問題 対応 実装 必要
差分 関数 今日 意味 場合 使用 可能
测试 測試 提交 运行 執行 执行 修改 修复 修復 错误 錯誤 文件 檔案 代码 程式 问题 这个 這個 那个 一下
可以 帮我 幫我 继续 繼續 谢谢 为什么 為什麼 怎么 怎麼 我们 我們 现在 現在 需要 没有 沒有 是否 如果
确认 检查 檢查 添加 删除 分支 已经 已經 应该 應該 然后 然後 还是 還是 目前 不是 不要 就是
所以 一个 一個
"""

# Abbreviations, synonyms and irregular forms, which stemming cannot bring together.
_ALIKE = """
application app | argument arg parameter param | attribute attr | authentication auth |
average mean | boolean bool | break broke broken | build built | buy bought | calculate compute |
catch caught | certificate cert | character char | check test verify | child children |
choose chose chosen | column col | come came | command cmd | configuration config |
create make made | database db | delete remove erase | dependency dep | development dev |
dictionary dict | directory folder dir | document doc | email mail | environment env |
error exception | execute run ran | feel felt | find found search | freeze froze frozen |
function func | get got fetch retrieve | give gave given | go went gone | hang hung |
hide hid hidden | hold held | image picture photo img | integer int | javascript js | keep kept |
kubernetes k8s | leave left | length len size | library lib | lose lost | maximum max largest |
meet met | message msg | minimum min smallest | number num | object obj | package pkg |
postgres postgresql | production prod | repository repo | say said | see saw seen | send sent |
show display print | start begin began | string str | synchronize sync | take took taken |
teach taught | tell told | temporary temp tmp | think thought | throw threw thrown | typescript ts |
variable var | win won | write wrote written
"""

# In capitals, these are only emphasis, a log's level or a usual file.
_OFTEN_IN_CAPITALS = """
always never important actually really readme claude error errors warning warnings debug failed
fails passed passing fixed broken first wrong still ready final tests status source summary required
changelog license contributing codeowners
"""
OFTEN_IN_CAPITALS = frozenset(_OFTEN_IN_CAPITALS.split())
_ASKING = ("what", "why", "how", "which", "where", "when", "who", "explain", "tell", "describe")

_EVERYDAY_LINE = (_EVERYDAY + _EVERYDAY_ABROAD).replace("\n", " ")
_ALL_PROMPTS_LINE = _IN_ALL_PROMPTS.replace("\n", " ")
_MOST_PROMPTS_LINE = _IN_MOST_PROMPTS.replace("\n", " ")
_ALIKE_LINE = "|" + _ALIKE.replace("\n", " ") + "|"


def is_everyday(term: str) -> bool:
    """Whether a term is the stem of an everyday word, a small number or a year."""
    if term.isdigit():
        return len(term) < 3 or (len(term) == 4 and term.startswith("20"))
    if not term.isascii():
        return (f" {term}" if term < "\u3000" else term) in _EVERYDAY_LINE
    return _find(term, _EVERYDAY_LINE) >= 0


def worth(term: str) -> float:
    """1 for a word that prompts seldom hold, and less the more often they do."""
    if any("\u3040" <= character <= "\u309f" for character in term):
        return PARTICLE  # Hiragana spell Japanese grammar.
    # A word in katakana gives about three pairs of characters.
    share = 0.35 if "\u30a0" <= term[0] <= "\u30ff" else 1
    if is_everyday(term) or _find(term, _ALL_PROMPTS_LINE) >= 0:
        return EVERYDAY * share
    return SPECIFIC if _find(term, _MOST_PROMPTS_LINE) >= 0 else share


def is_keyword(word: str) -> bool:
    """Whether capitals make a name of an everyday word, as in SQL's RETURNING."""
    is_in_capitals = len(word) > 4 and word.isupper() and word.isalpha()
    lower = word.lower()
    return is_in_capitals and is_everyday(stem(lower)) and lower not in OFTEN_IN_CAPITALS


def is_asking(first_word: str) -> bool:
    return first_word.lower() in _ASKING


def alike(term: str) -> list[str]:
    """The terms that may stand for this one."""
    at = _find(term, _ALIKE_LINE)
    if at < 0:
        return []
    group = _ALIKE_LINE[_ALIKE_LINE.rindex("|", 0, at) + 1 : _ALIKE_LINE.index("|", at)]
    return [other for other in map(stem, group.split()) if other != term]


def _find(term: str, words: str) -> int:
    """Where a word with this stem is in a line of words, or -1."""
    # Stemming a whole list would cost more than a search. Only a stem's last letter can differ
    # from its word's, so the few words that start the same way are enough.
    start = " " + (term[:-1] if term[-1] in "ie" and len(term) > 1 else term)
    at = words.find(start)
    while at >= 0:
        end = words.index(" ", at + 1)
        if stem(words[at + 1 : end]) == term:
            break
        at = words.find(start, end)
    return at
