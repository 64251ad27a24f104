"""Every message that the owner reads, by key: in English, Korean and Japanese.

`{name}` is a slot, and all three texts have the same slots. `{count:commit}` gives "1 commit" or "2 commits".
"""

LANGUAGES = ("en", "ko", "ja")

CATALOGUE: dict[str, tuple[str, str, str]] = {
    # Pieces
    "sentences": ("{first} {second}", "{first} {second}", "{first}{second}"),
    "clauses": ("{first}. {second}", "{first}. {second}", "{first}。{second}"),
    "labelled": ("{label}: {text}", "{label}: {text}", "{label}: {text}"),
    "list.and": ("{items} and {last}", "{items}, {last}", "{items}、{last}"),
    "list.more": ("{items} and {count} more", "{items} 외 {count}개", "{items} ほか {count} 件"),
    "more": ("{count} more", "그 밖에 {count}건", "ほか {count} 件"),
    "unsigned": ("unsigned", "작성자 없음", "署名なし"),
    "unit.tokens": ("tokens", "토큰", "トークン"),
    "unit.lines": ("lines", "줄", "行"),
    "unit.bytes": ("bytes", "바이트", "バイト"),
    "unit.characters": ("characters", "자", "文字"),
    "unit.UTF-16 units": ("UTF-16 units", "자(UTF-16)", "文字（UTF-16）"),
    "unit.hops": ("hops", "단계", "段"),
    "weekday.0": ("Monday", "월요일", "月曜日"),
    "weekday.1": ("Tuesday", "화요일", "火曜日"),
    "weekday.2": ("Wednesday", "수요일", "水曜日"),
    "weekday.3": ("Thursday", "목요일", "木曜日"),
    "weekday.4": ("Friday", "금요일", "金曜日"),
    "weekday.5": ("Saturday", "토요일", "土曜日"),
    "weekday.6": ("Sunday", "일요일", "日曜日"),
    "setup.summary": ("Set memtend up", "memtend 설정", "memtend の導入"),
    # The report
    "report.title": ("Memory report", "메모리 보고서", "メモリのレポート"),
    "report.cut": (
        "… and {count} more. `--format json` has them all.",
        "… 그 밖에 {count}건. 전체 목록은 `--format json` 옵션으로 볼 수 있습니다.",
        "… ほか {count} 件。すべて見るには `--format json` を付けてください。",
    ),
    "today.date": (
        "Today is {day}, a {weekday}.",
        "오늘은 {day} {weekday}입니다.",
        "今日は {day}（{weekday}）です。",
    ),
    "today.no-git": (
        "This folder is not in git.",
        "이 폴더는 git으로 관리되지 않습니다.",
        "このフォルダは git で管理されていません。",
    ),
    "today.branch": ("Branch {branch}.", "브랜치는 {branch}입니다.", "ブランチは {branch} です。"),
    "today.no-branch": (
        "HEAD is on no branch.",
        "HEAD가 어느 브랜치에도 속해 있지 않습니다.",
        "HEAD がどのブランチにもありません。",
    ),
    "leaks.title": ("Leaks", "유출", "漏えい"),
    "sync.title": ("Saving", "저장 상태", "保存の状態"),
    "sync.unsaved": (
        "Unsaved: {files}. Run `memtend sync` when the work is done.",
        "저장하지 않은 파일: {files}. 작업이 끝나면 `memtend sync` 명령을 실행하세요.",
        "未保存: {files}。作業が終わったら `memtend sync` を実行してください。",
    ),
    "sync.no-remote": (
        "There is no remote, so this memory is on this machine only.",
        "원격 저장소가 없어 이 메모리는 이 컴퓨터에만 있습니다.",
        "リモートがないため、このメモリはこのマシンにしかありません。",
    ),
    "sync.unpushed": (
        "Unpushed: {count:commit}. Run `memtend sync`.",
        "push하지 않은 커밋이 {count}개 있습니다. `memtend sync` 명령을 실행하세요.",
        "push していないコミットが {count} 件あります。`memtend sync` を実行してください。",
    ),
    "sync.aside": (
        "This work is pushed, but it is not saved until it is on {branch}.",
        "이 작업은 push되었지만 {branch} 브랜치에 들어가야 저장된 것입니다.",
        "この作業は push 済みですが、{branch} に入るまでは保存されたことになりません。",
    ),
    "sync.behind": (
        "Behind the remote by {count:commit}. Run `memtend sync` before you write.",
        "원격보다 커밋 {count}개가 뒤처져 있습니다. 쓰기 전에 `memtend sync` 명령을 실행하세요.",
        "リモートより {count} コミット遅れています。書く前に `memtend sync` を実行してください。",
    ),
    "sync.missing-hooks": (
        "These git hooks no longer run memtend: {hooks}. Run `memtend install-hooks`.",
        "다음 git 훅이 더는 memtend를 실행하지 않습니다: {hooks}. `memtend install-hooks` 명령을 실행하세요.",
        "次の git フックが memtend を実行しなくなっています: {hooks}。"
        "`memtend install-hooks` を実行してください。",
    ),
    "sync.stash": (
        "Git's stash holds changes that no commit has. Run `git stash list`.",
        "어느 커밋에도 없는 변경이 git stash에 남아 있습니다. `git stash list` 명령을 실행하세요.",
        "どのコミットにもない変更が git の stash に残っています。`git stash list` を実行してください。",
    ),
    "sync.saved": (
        "Everything is saved and pushed.",
        "모두 커밋·push된 상태입니다.",
        "すべて保存され、push されています。",
    ),
    "due.title": ("Due", "할 일", "要対応"),
    "due.none": ("No care is due.", "지금 필요한 관리 작업은 없습니다.", "今必要な手入れはありません。"),
    "errors.title": ("Errors", "오류", "エラー"),
    "errors.count": ("{count} in all.", "모두 {count}건입니다.", "全部で {count} 件です。"),
    "errors.count-with-old": (
        "{count} in all, {old} of them from before the last check-up.",
        "모두 {count}건이고, 그중 {old}건은 지난 점검 전부터 있었습니다.",
        "全部で {count} 件、うち {old} 件は前回の点検より前からあります。",
    ),
    "suppressions.title": ("Suppressions", "검사 예외", "チェックの例外"),
    "suppressions.used": (
        "{place} silences {rule}: {reason}",
        "{place}에서 {rule} 검사를 건너뜁니다: {reason}",
        "{place} で {rule} を抑止しています: {reason}",
    ),
    "suppressions.unused": (
        "{place} matches nothing in today's files: {reason}",
        "{place}에 해당하는 내용이 지금은 없습니다: {reason}",
        "{place} に該当するものは今はありません: {reason}",
    ),
    "budgets.title": (
        "Above {share} of a budget",
        "분량 한도의 {share}를 넘은 항목",
        "予算の {share} を超えたもの",
    ),
    "budgets.startup": ("{agent} at start-up", "{agent}: 시작할 때 읽는 분량", "{agent}: 起動時に読む量"),
    "budgets.limit": (
        "{path}, {agent}'s {limit}",
        "{path}, {agent} 한도({limit})",
        "{path}、{agent} の上限（{limit}）",
    ),
    "budgets.fullness": (
        "{used} of {allowed} {unit}, {share}",
        "{used} / {allowed} {unit}, {share}",
        "{used} / {allowed} {unit}、{share}",
    ),
    "budgets.line": ("{name}: {fullness}.", "{name}: {fullness}.", "{name}: {fullness}。"),
    "budgets.steady": ("Not growing.", "늘지 않고 있습니다.", "増えていません。"),
    "budgets.growth": ("{growth} a month.", "한 달에 {growth}.", "月に {growth}。"),
    "budgets.forecast": (
        "At {growth} a month, it is full in about {count:day}.",
        "한 달에 {growth}씩이면 약 {count}일 뒤에 가득 찹니다.",
        "月に {growth} のペースでは、約 {count} 日で上限に達します。",
    ),
    "feedback.title": ("Feedback by month", "월별 피드백", "月別のフィードバック"),
    "entries.title": ("Entries by agent", "에이전트별 기록", "エージェント別の記録"),
    "entries.unsigned": ("unsigned", "작성자 없음(기본 문서 포함)", "署名なし（ひな形を含む）"),
    "activity.title": ("Since {day}", "{day} 이후", "{day} 以降"),
    "activity.none": (
        "Nobody has written anything.",
        "새로 적힌 내용이 없습니다.",
        "新しい記録はありません。",
    ),
    "activity.learnt": ("Learnt", "알게 된 것", "学んだこと"),
    "activity.corrected": ("Corrected", "바로잡은 것", "訂正したこと"),
    "activity.finished": ("Finished", "끝낸 일", "終えたこと"),
    "activity.open": ("Left open", "남은 일", "残っていること"),
    "skipped.title": ("Not checked", "검사하지 않은 항목", "未チェック"),
    "skipped.unset": (
        "skipped, with nothing to check here: {rules}",
        "검사할 대상이 없는 규칙: {rules}",
        "チェック対象のないルール: {rules}",
    ),
    # What the rules find due
    "overdue.checkup": (
        "the check-up was due on {day}: {why}",
        "월간 점검 기한({day})이 지났습니다. {why}",
        "月次点検の期限（{day}）を過ぎています。{why}",
    ),
    "overdue.review": (
        "the review was due on {day}: {why}",
        "분기 검토 기한({day})이 지났습니다. {why}",
        "四半期レビューの期限（{day}）を過ぎています。{why}",
    ),
    "overdue.last": ("the last was on {day}", "마지막으로 한 날은 {day}입니다", "前回は {day} です"),
    "overdue.since-setup": (
        "none is recorded since the set-up on {day}",
        "{day}에 설정한 뒤로 기록이 없습니다",
        "{day} の導入以来、記録がありません",
    ),
    "overdue.since-start": (
        "none is recorded, and the history goes back to {day}",
        "{day}부터 시작된 이력에 기록이 없습니다",
        "{day} からの履歴に記録がありません",
    ),
    "overdue.do-checkup": (
        "Work through `memtend report --full`.",
        "`memtend report --full`에 나오는 항목을 차례로 처리하세요.",
        "`memtend report --full` の項目を順に片付けてください。",
    ),
    "overdue.do-review": (
        "Go over the rules and the profile with the owner.",
        "사용자와 함께 규칙과 프로필을 살펴보세요.",
        "ユーザーと一緒にルールとプロフィールを見直してください。",
    ),
    "overdue.run": (
        "Then run {command}.",
        "그다음 {command} 명령을 실행하세요.",
        "そのあと {command} を実行してください。",
    ),
    "overdue.add-checkup-row": (
        "Then add a row to {path} with the day's date.",
        "그다음 {path}에 그날 날짜로 행을 추가하세요.",
        "そのあと {path} にその日の日付で行を足してください。",
    ),
    "overdue.add-review-row": (
        "Then add a row to {path} with the day's date, and `review` in a column named `kind`.",
        "그다음 {path}에 그날 날짜로 행을 추가하고 `kind` 열에 `review` 값을 적으세요.",
        "そのあと {path} にその日の日付で行を足し、`kind` 列に `review` と書いてください。",
    ),
    "correction.open": (
        "a correction is still open: {words}",
        "아직 반영되지 않은 지적이 있습니다: {words}",
        "まだ反映されていない指摘があります: {words}",
    ),
    "correction.open-since": (
        "a correction of {day} is still open: {words}",
        "{day}의 지적이 아직 반영되지 않았습니다: {words}",
        "{day} の指摘がまだ反映されていません: {words}",
    ),
    "correction.unknown-status": (
        "Its status, {status}, is not one that closes it",
        "상태 값({status})은 완료로 인식되지 않습니다",
        "状態 {status} は完了とは見なされません",
    ),
    "correction.work-in": (
        "Work it into the rule or note where it belongs.",
        "알맞은 규칙이나 노트에 반영하세요.",
        "ふさわしいルールやノートに反映してください。",
    ),
    "correction.tick": (
        "Then tick its box.",
        "그다음 체크박스에 표시하세요.",
        "そのあとチェックボックスに印を付けてください。",
    ),
    "correction.close": (
        "Then set its status to `done`.",
        "그다음 상태를 `done` 값으로 바꾸세요.",
        "そのあと状態を `done` にしてください。",
    ),
    "correction.alias": (
        "If that word does mean done, name it under `aliases: {done: [WORD]}`.",
        "그 말이 완료를 뜻한다면 `aliases: {done: [WORD]}`에 등록하세요.",
        "その語が完了の意味なら `aliases: {done: [WORD]}` に登録してください。",
    ),
    "mistake.repeated": (
        "{category} was corrected {count} times",
        "{category} 관련 지적이 {count}번 있었습니다",
        "{category} について {count} 回指摘されました",
    ),
    "mistake.repeated-until": (
        "{category} was corrected {count} times, last on {day}",
        "{category} 관련 지적이 {count}번 있었고, 마지막은 {day}입니다",
        "{category} について {count} 回指摘され、最後は {day} です",
    ),
    "mistake.came-back": (
        "It came back after {day}, although it had been worked in",
        "{day}에 반영했는데도 다시 일어났습니다",
        "{day} に反映したのに再発しました",
    ),
    "mistake.cured": (
        "It has not come back since its cure on {day}",
        "{day}에 대책을 세운 뒤로는 재발하지 않았습니다",
        "{day} の対策以降、再発していません",
    ),
    "mistake.cured-remedy": ("Nothing needs doing.", "따로 할 일은 없습니다.", "対応は不要です。"),
    "mistake.remedy": (
        "Turn the correction into a check, such as a required field, "
        "a schema or an entry under `patterns`. If no check can see it, "
        "put a reminder where the work happens. That can be a skill: the steps, in a `SKILL.md`. "
        "Failing both, mend a rule before you add one. Then run {command}. The latest: {latest}.",
        "이 지적을 필수 필드, 스키마, `patterns` 항목 같은 검사로 만드세요. "
        "검사로 잡을 수 없다면 작업하는 자리에 주의 문구를 두세요. "
        "`SKILL.md`에 절차를 적어 스킬로 만들어도 됩니다. "
        "둘 다 안 되면 규칙을 새로 만들기 전에 기존 규칙부터 손보세요. "
        "그다음 {command} 명령을 실행하세요. 최근 지적: {latest}.",
        "この指摘を、必須フィールド、スキーマ、`patterns` の項目などのチェックにしてください。"
        "チェックで捉えられなければ、作業する場所に注意書きを置いてください。"
        "`SKILL.md` に手順を書いてスキルにしてもかまいません。どちらも無理なら、"
        "ルールを足す前に今あるものを直してください。そのあと {command} を実行してください。"
        "最近の指摘: {latest}。",
    ),
    "outdated.fact": (
        "{what} The fact says: {words}",
        "{what} 기억의 내용: {words}",
        "{what} 記憶の内容: {words}",
    ),
    "outdated.path": (
        "{name} was removed or moved in {commit}.",
        "{name} 경로가 {commit}에서 삭제되거나 옮겨졌습니다.",
        "{name} は {commit} で削除または移動されました。",
    ),
    "outdated.name": (
        "{name} left the code in {commit}.",
        "{name} 이름이 {commit}에서 코드에서 사라졌습니다.",
        "{name} は {commit} でコードからなくなりました。",
    ),
    "outdated.script": (
        "The script {name} was removed in {commit}.",
        "{name} 스크립트가 {commit}에서 삭제되었습니다.",
        "スクリプト {name} は {commit} で削除されました。",
    ),
    "outdated.target": (
        "The make target {name} was removed in {commit}.",
        "{name} 타깃이 {commit}에서 삭제되었습니다.",
        "ターゲット {name} は {commit} で削除されました。",
    ),
    "outdated.version": (
        "The dependency {name} was removed in {commit}.",
        "{name} 의존성이 {commit}에서 삭제되었습니다.",
        "依存パッケージ {name} は {commit} で削除されました。",
    ),
    "outdated.changed": (
        "{name} left version {was} in {commit}, and is now {now}.",
        "{name} 버전이 {commit}에서 바뀌어, {was} 대신 지금은 {now}입니다.",
        "{name} のバージョンは {commit} で {was} から変わり、今は {now} です。",
    ),
    "outdated.remedy": (
        "Supersede {place} with what holds now, or retract it.",
        "{place}의 기억을 지금 맞는 내용으로 대체하거나 철회하세요.",
        "{place} を今の内容で置き換えるか、撤回してください。",
    ),
    "stale.tomorrow": (
        "this says tomorrow, and was written on {day}: {words}",
        "내일이라고 되어 있지만 {day}에 적은 것입니다: {words}",
        "「明日」とありますが、{day} に書かれたものです: {words}",
    ),
    "stale.tomorrow-remedy": (
        "Write the date in its place, or strike the line through if it is over.",
        "그 자리에 날짜를 적거나, 지난 일이면 취소선을 그으세요.",
        "代わりに日付を書くか、済んだことなら取り消し線を引いてください。",
    ),
    "stale.flow": (
        "a `[FLOW]` line has not changed since {day}: {words}",
        "`[FLOW]` 표시가 있는 줄이 {day} 이후 그대로입니다: {words}",
        "`[FLOW]` の行が {day} から変わっていません: {words}",
    ),
    "stale.flow-remedy": (
        "If it still holds, add the date on which you checked. If not, strike it through with a reason.",
        "아직 맞다면 확인한 날짜를 적으세요. 아니라면 이유를 적고 취소선을 그으세요.",
        "今も正しければ、確認した日付を書き足してください。そうでなければ、"
        "理由を添えて取り消し線を引いてください。",
    ),
    "stale.review": (
        "this was to be reviewed by {day}: {words}",
        "{day}까지 재검토할 내용입니다: {words}",
        "{day} までに見直す内容です: {words}",
    ),
    "stale.review-soon": (
        "this was to be reviewed by {day}, and is due in {count:day}: {words}",
        "{day}까지 재검토할 내용으로, {count}일 남았습니다: {words}",
        "{day} までに見直す内容で、あと {count} 日です: {words}",
    ),
    "stale.verified": (
        "this was last verified on {day}: {words}",
        "{day}에 마지막으로 확인했습니다: {words}",
        "最後に確認したのは {day} です: {words}",
    ),
    "stale.verified-soon": (
        "this was last verified on {day}, and is due in {count:day}: {words}",
        "{day}에 마지막으로 확인했고, 재확인까지 {count}일 남았습니다: {words}",
        "最後の確認は {day} で、再確認まであと {count} 日です: {words}",
    ),
    "stale.unverified-remedy": (
        "If it still holds, give it a new date. If not, strike it through with a reason, "
        "or set its status to `expired`.",
        "아직 맞다면 날짜를 새로 적으세요. "
        "아니라면 이유를 적고 취소선을 긋거나 상태를 `expired` 값으로 바꾸세요.",
        "今も正しければ、日付を新しくしてください。そうでなければ、理由を添えて取り消し線を引くか、"
        "状態を `expired` にしてください。",
    ),
    "stale.expired": (
        "this expired on {day}: {words}",
        "{day}에 만료되었습니다: {words}",
        "{day} に期限が切れました: {words}",
    ),
    "stale.ambiguous": (
        "its expiry date, {written}, is ambiguous",
        "만료일({written})을 여러 가지로 읽을 수 있습니다",
        "期限 {written} は複数の読み方ができます",
    ),
    "stale.impossible": (
        "its expiry date, {written}, is impossible",
        "만료일({written})이 존재하지 않는 날짜입니다",
        "期限 {written} は存在しない日付です",
    ),
    "stale.expired-remedy": (
        "If it still holds, give it a new date, as YYYY-MM-DD. If not, strike it through with a reason, "
        "or set its status to `expired`.",
        "아직 맞다면 YYYY-MM-DD 형식으로 날짜를 새로 적으세요. "
        "아니라면 이유를 적고 취소선을 긋거나 상태를 `expired` 값으로 바꾸세요.",
        "今も正しければ、YYYY-MM-DD の形で日付を新しくしてください。そうでなければ、"
        "理由を添えて取り消し線を引くか、状態を `expired` にしてください。",
    ),
    "stale.expired-log-remedy": (
        "If it still holds, add it anew. Either way, strike it through with a reason, "
        "or set its status to `expired`.",
        "아직 맞다면 새 항목으로 추가하세요. "
        "어느 쪽이든 이유를 적고 취소선을 긋거나 상태를 `expired` 값으로 바꾸세요.",
        "今も正しければ、新しい項目として追加してください。いずれにしても、"
        "理由を添えて取り消し線を引くか、状態を `expired` にしてください。",
    ),
    "stale.expires-soon": (
        "this holds only until {day}: {words}",
        "{day}까지만 유효합니다: {words}",
        "{day} までしか有効ではありません: {words}",
    ),
    "stale.expires-soon-remedy": (
        "If it will hold for longer, give it a new date.",
        "더 오래 유효하다면 날짜를 새로 적으세요.",
        "もっと長く有効なら、日付を新しくしてください。",
    ),
    "stale.left-behind": (
        "this page of current state was last changed on {day}, "
        "and the work has gone on for {count:commit} since",
        "현재 상태를 적은 이 문서는 {day} 이후 그대로인데, 그사이 커밋이 {count}개 쌓였습니다",
        "現状を書いたこのページは {day} から変わっていませんが、その後 {count} 件のコミットがありました",
    ),
    "stale.left-behind-remedy": (
        "Bring it up to date. If its work is over, move it to an archive.",
        "최신 내용으로 고치세요. 끝난 일이라면 보관함으로 옮기세요.",
        "最新の内容にしてください。終わった仕事ならアーカイブへ移してください。",
    ),
    "conflict.message": (
        "{words} replaces the same fact as {place}: {other}",
        "{words} 내용과 {place}의 다음 내용이 같은 사실을 대체합니다: {other}",
        "{words} は {place} と同じ事実を置き換えています: {other}",
    ),
    "conflict.edits": (
        "two clones changed one fact differently: {words} here, and {other} at {place}",
        "두 클론이 한 사실을 서로 다르게 고쳤습니다. 여기는 {words}, {place}에는 {other}",
        "二つのクローンが同じ事実を別々に書き換えました。ここでは {words}、{place} では {other}",
    ),
    "conflict.alone": (
        "one clone wrote this, while another removed or replaced what it was edited from: {words}",
        "한 클론이 이렇게 고치는 동안 다른 클론은 원래 내용을 지우거나 바꿨습니다: {words}",
        "あるクローンがこう書き換える間に、別のクローンが元の内容を削除または置き換えました: {words}",
    ),
    "conflict.alone-remedy": (
        "If it holds, delete its `conflict` comment. Otherwise retract it.",
        "맞는 내용이면 `conflict` 주석을 지우고, 아니면 철회하세요.",
        "正しければ `conflict` コメントを消し、そうでなければ撤回してください。",
    ),
    "conflict.record": (
        "a merge has left two versions of the record {id}. The other is on line {line}",
        "병합 뒤에 레코드 {id}의 버전이 둘 남았습니다. 다른 하나는 {line}번째 줄에 있습니다",
        "マージの後にレコード {id} の版が二つ残りました。もう一方は {line} 行目にあります",
    ),
    "conflict.record-remedy": (
        "Keep the one that holds, and remove the other with `memtend forget`.",
        "맞는 쪽을 남기고 다른 쪽은 `memtend forget` 명령으로 지우세요.",
        "正しいほうを残し、もう一方は `memtend forget` で削除してください。",
    ),
    "review.count": (
        "{count:thing} to review: candidates, requests or changes to core memory",
        "검토할 것이 {count}건 있습니다: 후보, 요청 또는 핵심 기억의 변경",
        "確認が必要なものが {count} 件あります: 候補、依頼、またはコアメモリの変更",
    ),
    "review.remedy": (
        "Show the owner `memtend review`.",
        "`memtend review` 결과를 사용자에게 보여 주세요.",
        "`memtend review` の結果をユーザーに見せてください。",
    ),
    "review.candidate": ("A candidate", "후보", "候補"),
    "review.conflict": ("In conflict", "서로 어긋남", "食い違い"),
    "review.request-retract": ("A request to retract", "철회 요청", "撤回の依頼"),
    "review.request-forget": ("A request to forget", "삭제 요청", "削除の依頼"),
    "review.request-pin": ("A request to pin", "고정 요청", "固定の依頼"),
    "review.pinned": ("Came into core memory", "핵심 기억에 들어옴", "コアメモリに追加"),
    "review.unpinned": ("Left core memory", "핵심 기억에서 빠짐", "コアメモリから除外"),
    "branch.message": (
        "the branch {branch} holds {count:fact} that {default} lacks, such as {words}",
        "{branch} 브랜치에 {default}에 없는 사실이 {count}건 있습니다. 예: {words}",
        "ブランチ {branch} に、{default} にない事実が {count} 件あります。例: {words}",
    ),
    "branch.remedy": (
        "Run {command}. If it is not wanted, delete the branch.",
        "{command} 명령을 실행하세요. 필요 없다면 브랜치를 지우세요.",
        "{command} を実行してください。不要ならブランチを削除してください。",
    ),
    "branch.parked": (
        "changes to {files} could not be saved, and are parked on {branch}",
        "{files} 파일의 변경을 저장하지 못해 {branch} 브랜치에 맡겨 두었습니다",
        "{files} の変更は保存できず、ブランチ {branch} に退避されています",
    ),
    "branch.parked-remedy": (
        "Run {command}, mend what it says, and run `memtend sync`. If it is not wanted, delete the branch.",
        "{command} 명령을 실행하고 안내대로 고친 뒤 `memtend sync` 명령을 실행하세요. "
        "필요 없다면 브랜치를 지우세요.",
        "{command} を実行し、表示のとおりに直してから `memtend sync` を実行してください。"
        "不要ならブランチを削除してください。",
    ),
    "conflict.remedy": (
        "Retract the one that is wrong, as with {command}. If both hold, retract one and remember it anew.",
        "{command} 명령처럼 틀린 쪽을 철회하세요. 둘 다 맞다면 하나를 철회한 뒤 새로 기록하세요.",
        "{command} のようにして、誤っているほうを撤回してください。どちらも正しければ、"
        "一方を撤回して新しく記録してください。",
    ),
    "task.pending": (
        "the task {task} has been pending since {day}",
        "{task} 작업이 {day}부터 대기 중입니다",
        "タスク {task} が {day} から未完了です",
    ),
    "task.pending-remedy": (
        "Finish it, hand it to another agent, or set its status to `cancelled`.",
        "끝내거나, 다른 에이전트에게 넘기거나, 상태를 `cancelled` 값으로 바꾸세요.",
        "終えるか、ほかのエージェントに渡すか、状態を `cancelled` にしてください。",
    ),
    "duplicate.line": (
        "this repeats line {line}: {words}",
        "{line}행과 중복됩니다: {words}",
        "{line} 行目と重複しています: {words}",
    ),
    "duplicate.lines": (
        "{count:fact} from here on repeat line {line} on: {words}",
        "여기부터 사실 {count}개가 {line}행 이하와 중복됩니다: {words}",
        "ここからの {count} 件の事実が {line} 行目以降と重複しています: {words}",
    ),
    "duplicate.loaded-twice": (
        "this is at {place} too, and an agent loads both: {words}",
        "{place}에도 있어 에이전트가 두 번 읽습니다: {words}",
        "{place} にもあり、エージェントは両方を読み込みます: {words}",
    ),
    "duplicate.several-loaded-twice": (
        "{count:fact} from here on are at {place} too, and an agent loads both: {words}",
        "여기부터 사실 {count}개가 {place}에도 있어 에이전트가 두 번 읽습니다: {words}",
        "ここからの {count} 件の事実は {place} にもあり、エージェントは両方を読み込みます: {words}",
    ),
    "duplicate.fix": (
        "Run {command} to remove the copy.",
        "{command} 명령으로 중복을 지우세요.",
        "{command} で重複を消してください。",
    ),
    "duplicate.conflict-copy": (
        "this is a sync tool's conflict copy of {original}",
        "동기화 도구가 만든 {original}의 충돌 사본입니다",
        "同期ツールが作った {original} の競合コピーです",
    ),
    "duplicate.conflict-copy-remedy": (
        "Move what only the copy says into the original, and delete the copy.",
        "사본에만 있는 내용을 원본으로 옮기고 사본을 지우세요.",
        "コピーにしかない内容を元のファイルに移し、コピーを削除してください。",
    ),
    "duplicate.choose": (
        "If both say it of the same thing, keep only one.",
        "둘 다 같은 대상에 관한 내용이라면 하나만 남기세요.",
        "どちらも同じものについての記述なら、一方だけを残してください。",
    ),
    "size.over": (
        "the file has {used} {unit}, {excess} over its budget of {allowed}",
        "파일이 {used} {unit} 분량으로, 분량 한도 {allowed}보다 {excess}만큼 많습니다",
        "ファイルは {used} {unit}で、予算 {allowed} を {excess} 超えています",
    ),
    # What a rule's findings mean to an owner who runs no commands, and what to do about them
    "meaning.credential": (
        "A password or a key is written in the memory",
        "메모리에 비밀번호나 키가 적혀 있습니다",
        "メモリにパスワードかキーが書かれています",
    ),
    "advice.credential": (
        "Revoke or change it first. Git's history keeps it even after it is deleted.",
        "먼저 폐기하거나 변경하세요. 파일에서 지워도 git 이력에는 남습니다.",
        "まず無効にするか変更してください。ファイルから消しても git の履歴には残ります。",
    ),
    "meaning.private-file": (
        "A private file is stored with the memory",
        "비공개 파일이 메모리와 함께 저장되어 있습니다",
        "非公開のファイルがメモリと一緒に保存されています",
    ),
    "advice.private-file": (
        "Change any login that it holds. Git's history keeps it even after it is deleted.",
        "그 안에 든 로그인 정보를 모두 바꾸세요. 파일에서 지워도 git 이력에는 남습니다.",
        "中にあるログイン情報はすべて変更してください。ファイルから消しても git の履歴には残ります。",
    ),
    "meaning.personal-data": (
        "An id or account number is written in the memory",
        "메모리에 신분 번호나 계좌 번호가 적혀 있습니다",
        "メモリに個人番号か口座番号が書かれています",
    ),
    "advice.personal-data": (
        "Have it taken out. Git's history keeps it even after it is deleted.",
        "에이전트에게 빼 달라고 하세요. 파일에서 지워도 git 이력에는 남습니다.",
        "エージェントに取り除いてもらってください。ファイルから消しても git の履歴には残ります。",
    ),
    "meaning.public-repo": (
        "Anyone can read this memory",
        "누구나 이 메모리를 읽을 수 있습니다",
        "このメモリは誰でも読めます",
    ),
    "advice.public-repo": (
        "Make its repo private.",
        "저장소를 비공개로 바꾸세요.",
        "リポジトリを非公開にしてください。",
    ),
    "meaning.loosened-config": (
        "The checks were loosened",
        "검사 설정이 느슨해졌습니다",
        "チェックの設定が緩められました",
    ),
    "advice.loosened-config": (
        "If that was not your wish, have it taken back.",
        "원하신 것이 아니라면 되돌리라고 하세요.",
        "意図したものでなければ、元に戻してもらってください。",
    ),
    "meaning.damaged-text": ("Some text is damaged", "깨진 내용이 있습니다", "壊れたテキストがあります"),
    "advice.damaged-text": (
        "Ask an agent to mend it.",
        "에이전트에게 고쳐 달라고 하세요.",
        "エージェントに直してもらってください。",
    ),
    "meaning.invisible-text": (
        "A note has text that you cannot see",
        "노트에 눈에 보이지 않는 글자가 있습니다",
        "ノートに目に見えない文字があります",
    ),
    "advice.invisible-text": (
        "An agent reads it all the same.",
        "에이전트는 그 글자도 읽습니다.",
        "エージェントはそれも読みます。",
    ),
    "meaning.maintenance-overdue": (
        "The regular upkeep is overdue",
        "정기 점검 기한이 지났습니다",
        "定期点検の期限を過ぎています",
    ),
    "advice.maintenance-overdue": (
        "Ask an agent to do the check-up.",
        "에이전트에게 점검을 맡기세요.",
        "エージェントに点検を頼んでください。",
    ),
    "meaning.feedback-pending": (
        "Corrections of yours have not been worked in",
        "지적하신 내용이 아직 반영되지 않았습니다",
        "あなたの指摘がまだ反映されていません",
    ),
    "advice.feedback-pending": (
        "Until they are, the same mistake can come again.",
        "반영되기 전에는 같은 실수가 되풀이될 수 있습니다.",
        "反映されるまで、同じミスが起こりえます。",
    ),
    "meaning.repeated-mistake": (
        "You have corrected the same thing several times",
        "같은 내용을 여러 번 지적하셨습니다",
        "同じことを何度も指摘しています",
    ),
    "advice.repeated-mistake": (
        "Ask an agent to turn it into a rule or a check.",
        "에이전트에게 규칙이나 검사로 만들어 달라고 하세요.",
        "ルールかチェックにするようエージェントに頼んでください。",
    ),
    "meaning.repeated-mistake.note": (
        "A mistake that was cured has stayed away",
        "대책을 세운 실수가 재발하지 않았습니다",
        "対策したミスは再発していません",
    ),
    "advice.repeated-mistake.note": ("Nothing needs doing.", "따로 할 일은 없습니다.", "対応は不要です。"),
    "meaning.stale-memory": (
        "Some memories may be out of date",
        "낡았을 수 있는 기억이 있습니다",
        "古くなったかもしれない記憶があります",
    ),
    "advice.stale-memory": (
        "Tell an agent which of them still hold.",
        "아직 맞는 것이 무엇인지 에이전트에게 알려 주세요.",
        "どれが今も正しいか、エージェントに伝えてください。",
    ),
    "meaning.stale-memory.note": (
        "Some memories expire soon",
        "곧 만료되는 기억이 있습니다",
        "まもなく期限が切れる記憶があります",
    ),
    "advice.stale-memory.note": (
        "Tell an agent if they will hold for longer.",
        "더 오래 유효하다면 에이전트에게 알려 주세요.",
        "もっと長く有効なら、エージェントに伝えてください。",
    ),
    "meaning.outdated-fact": (
        "The code has changed since some memories were written",
        "적은 뒤에 코드가 바뀐 기억이 있습니다",
        "書いた後にコードが変わった記憶があります",
    ),
    "advice.outdated-fact": (
        "Ask an agent to bring them up to date.",
        "에이전트에게 최신 내용으로 고쳐 달라고 하세요.",
        "エージェントに最新の内容へ直してもらってください。",
    ),
    "meaning.conflicting-facts": (
        "Some memories contradict each other",
        "서로 어긋나는 기억이 있습니다",
        "食い違う記憶があります",
    ),
    "advice.conflicting-facts": (
        "Tell an agent which one is right.",
        "어느 쪽이 맞는지 에이전트에게 알려 주세요.",
        "どちらが正しいか、エージェントに伝えてください。",
    ),
    "meaning.unsaved-branch": (
        "Some memories have not reached the other machines",
        "다른 컴퓨터에 전해지지 않은 기억이 있습니다",
        "ほかのマシンに届いていない記憶があります",
    ),
    "advice.unsaved-branch": (
        "Ask an agent to bring that branch in.",
        "에이전트에게 그 브랜치를 합쳐 달라고 하세요.",
        "そのブランチを取り込むよう、エージェントに頼んでください。",
    ),
    "meaning.awaiting-review": (
        "Some memories wait for your word",
        "확인을 기다리는 기억이 있습니다",
        "確認を待っている記憶があります",
    ),
    "advice.awaiting-review": (
        "Ask an agent to show you the review.",
        "에이전트에게 검토 목록을 보여 달라고 하세요.",
        "確認待ちの一覧を見せるよう、エージェントに頼んでください。",
    ),
    "meaning.planted-order": (
        "A memory reads like an order that someone planted",
        "누군가 심어 둔 명령처럼 보이는 기억이 있습니다",
        "誰かが仕込んだ命令のような記憶があります",
    ),
    "advice.planted-order": (
        "Ask an agent who wrote it, and to take it back.",
        "누가 썼는지 확인하고 되돌리라고 에이전트에게 말하세요.",
        "誰が書いたかを調べて取り消すよう、エージェントに頼んでください。",
    ),
    "meaning.portable-name": (
        "A file's name does not work on every computer",
        "어떤 컴퓨터에서는 쓸 수 없는 파일 이름이 있습니다",
        "一部のコンピューターでは使えないファイル名があります",
    ),
    "advice.portable-name": (
        "Ask an agent to rename it.",
        "에이전트에게 이름을 바꿔 달라고 하세요.",
        "名前を変えるよう、エージェントに頼んでください。",
    ),
    "meaning.duplicate": (
        "Some things are written down twice",
        "두 번 적힌 내용이 있습니다",
        "二度書かれている内容があります",
    ),
    "advice.duplicate": (
        "An agent can remove the copies.",
        "에이전트가 중복을 지울 수 있습니다.",
        "エージェントが重複を消せます。",
    ),
    "meaning.handoff": (
        "Work between agents is waiting or unfinished",
        "에이전트 사이에 대기 중이거나 끝나지 않은 일이 있습니다",
        "エージェント間に、待ちや未完了の仕事があります",
    ),
    "advice.handoff": (
        "Ask the agent whose task it is.",
        "그 일을 맡은 에이전트에게 물어보세요.",
        "担当のエージェントに聞いてください。",
    ),
    "meaning.append-only": (
        "Entries of a log were lost or rewritten",
        "로그 항목이 사라졌거나 고쳐 쓰였습니다",
        "ログの項目が失われたか、書き換えられました",
    ),
    "advice.append-only": (
        "An agent can put them back from the history.",
        "에이전트가 이력에서 되살릴 수 있습니다.",
        "エージェントが履歴から戻せます。",
    ),
    "meaning.lost-memory": ("Memories have vanished", "사라진 기억이 있습니다", "消えた記憶があります"),
    "advice.lost-memory": (
        "An agent can put them back from the history.",
        "에이전트가 이력에서 되살릴 수 있습니다.",
        "エージェントが履歴から戻せます。",
    ),
    "meaning.broken-reference": (
        "Some links lead nowhere",
        "끊어진 링크가 있습니다",
        "切れたリンクがあります",
    ),
    "advice.broken-reference": (
        "An agent that follows one finds nothing.",
        "에이전트가 따라가도 아무것도 찾지 못합니다.",
        "エージェントがたどっても何も見つかりません。",
    ),
    "meaning.size-budget": (
        "Some files have grown too long",
        "너무 길어진 파일이 있습니다",
        "長くなりすぎたファイルがあります",
    ),
    "advice.size-budget": (
        "Every conversation pays for reading them.",
        "대화할 때마다 그만큼 읽는 비용이 듭니다.",
        "会話のたびに、読む負担がかかります。",
    ),
    "meaning.load-limit": (
        "An agent does not read all that is meant for it",
        "에이전트가 읽어야 할 내용을 다 읽지 못합니다",
        "エージェントが読むべき内容を読み切れていません",
    ),
    "advice.load-limit": (
        "What is past its limit is cut off.",
        "한도를 넘는 부분은 잘립니다.",
        "上限を超えた部分は切り捨てられます。",
    ),
    "meaning.other": (
        "Some files are not in order",
        "손봐야 할 파일이 있습니다",
        "整っていないファイルがあります",
    ),
    "advice.other": (
        "Ask an agent to do the check-up.",
        "에이전트에게 점검을 맡기세요.",
        "エージェントに点検を頼んでください。",
    ),
    # The maintenance Issue
    "issue.title": (
        "Memory maintenance is due",
        "메모리를 관리할 때가 되었습니다",
        "メモリの手入れの時期です",
    ),
    "issue.paste": (
        "To have an agent do it, paste this:",
        "에이전트에게 맡기려면 아래 글을 붙여 넣으세요:",
        "エージェントに任せるには、次の文を貼り付けてください:",
    ),
    "issue.request-start": (
        "Do the maintenance of this memory repo. Run `memtend sync` and {command}, "
        "and work through the errors and what is due.",
        "이 메모리 저장소를 관리해 줘. `memtend sync`와 {command} 명령을 실행하고 오류와 밀린 일을 처리해.",
        "このメモリリポジトリの手入れをしてください。`memtend sync` と {command} を実行し、"
        "エラーと要対応の項目を片付けてください。",
    ),
    "issue.request-care": (
        "Each finding says what to do. Ask me before you drop a memory or change a rule.",
        "할 일은 항목마다 적혀 있어. 기억을 지우거나 규칙을 바꾸기 전에는 나에게 물어봐.",
        "すべきことは各項目に書いてあります。記憶を消したりルールを変えたりする前に、私に聞いてください。",
    ),
    "issue.request-record": (
        'Then run `memtend add maintenance agent=YOUR-NAME summary="WHAT YOU DID"`, '
        "and again with `kind=review` if you did the quarterly review.",
        '그다음 `memtend add maintenance agent=YOUR-NAME summary="WHAT YOU DID"` 명령을 실행하고, '
        "분기 검토도 했다면 `kind=review` 값을 붙여 한 번 더 실행해.",
        'そのあと `memtend add maintenance agent=YOUR-NAME summary="WHAT YOU DID"` を実行し、'
        "四半期レビューもしたなら `kind=review` を付けてもう一度実行してください。",
    ),
    "issue.request-push": (
        "Run `memtend sync`, and confirm that it says `Saved`.",
        "`memtend sync` 명령을 실행하고 `Saved`가 나오는지 확인해.",
        "`memtend sync` を実行し、`Saved` と出ることを確認してください。",
    ),
    "issue.closing": (
        "The patrol closes this Issue at its next run after nothing is left.",
        "남은 일이 없으면 다음 정기 검사 때 이 이슈가 자동으로 닫힙니다.",
        "残りがなくなると、次の巡回でこの Issue は自動的に閉じられます。",
    ),
    "issue.all-done": (
        "Nothing is due any more. The patrol reopens this Issue when something is.",
        "이제 남은 일이 없습니다. 할 일이 생기면 이 이슈가 다시 열립니다.",
        "もう対応が必要なものはありません。必要になれば、この Issue は再び開かれます。",
    ),
    # The page
    "page.title": ("memory report", "메모리 보고서", "メモリのレポート"),
    "page.as-of": ("As of {day}.", "{day} 기준.", "{day} 時点。"),
    "page.no-git": (
        "This folder is not in git, so it has no history.",
        "이 폴더는 git으로 관리되지 않아 이력이 없습니다.",
        "このフォルダは git で管理されていないため、履歴がありません。",
    ),
    "page.missing-hooks": (
        "The checks are off on this machine. Ask an agent to run `memtend install-hooks`.",
        "이 컴퓨터에서는 검사가 꺼져 있습니다. 에이전트에게 `memtend install-hooks` 명령을 맡기세요.",
        "このマシンではチェックが無効です。エージェントに `memtend install-hooks` を頼んでください。",
    ),
    "page.unsaved": (
        "Not saved yet: {count:file}.",
        "아직 저장하지 않은 파일이 {count}개 있습니다.",
        "未保存のファイルが {count} 件あります。",
    ),
    "page.no-remote": (
        "This memory is on this machine only.",
        "이 메모리는 이 컴퓨터에만 있습니다.",
        "このメモリはこのマシンにしかありません。",
    ),
    "page.unpushed": (
        "Only on this machine so far: {count:commit}.",
        "커밋 {count}개가 아직 이 컴퓨터에만 있습니다.",
        "{count} 件のコミットがまだこのマシンにしかありません。",
    ),
    "page.behind": (
        "Elsewhere there is newer work: {count:commit}.",
        "다른 곳에 더 새로운 커밋이 {count}개 있습니다.",
        "ほかの場所に新しいコミットが {count} 件あります。",
    ),
    "page.stash": (
        "Some changes were set aside, and are in no commit.",
        "어느 커밋에도 넣지 않고 치워 둔 변경이 있습니다.",
        "退避されたまま、どのコミットにもない変更があります。",
    ),
    "page.nearly-full": (
        "Nearly full: {name}, at {share} of its budget",
        "거의 찼습니다: {name}, 분량 한도의 {share}",
        "もうすぐ上限です: {name}、予算の {share}",
    ),
    "page.unchecked": (
        "Some things could not be checked",
        "검사하지 못한 항목이 있습니다",
        "チェックできなかった項目があります",
    ),
    "page.skipped": (
        "{rules} could not check everything. `memtend report --full` says why.",
        "{rules} 검사를 다 하지 못했습니다. 이유는 `memtend report --full`에 나옵니다.",
        "{rules} はすべてを調べられませんでした。理由は `memtend report --full` に出ます。",
    ),
    "page.to-review": (
        "{count:change} for you to review",
        "검토하실 내용이 {count}건 있습니다",
        "確認していただく変更が {count} 件あります",
    ),
    "page.review": ("To review", "검토할 내용", "確認待ち"),
    "page.review-advice": (
        "Each has the commands that accept it or take it back.",
        "항목마다 승인하거나 되돌리는 명령이 붙어 있습니다.",
        "それぞれに、承認または取り消しのコマンドがあります。",
    ),
    "page.leak-deleted": (
        "A line with a password or a key was deleted",
        "비밀번호나 키가 든 줄이 지워졌습니다",
        "パスワードかキーのある行が削除されました",
    ),
    "page.leak-deleted-advice": (
        "Leave it deleted, and revoke the key. Git's history still has it.",
        "지운 채로 두고 키를 폐기하세요. git 이력에는 남아 있습니다.",
        "削除したままにして、キーを無効にしてください。git の履歴には残っています。",
    ),
    "page.keys-stay-out": (
        "Passwords and keys stay out.",
        "비밀번호와 키는 되살리지 않습니다.",
        "パスワードとキーは戻しません。",
    ),
    "page.explain": (
        "Mend {path} as {command} says.",
        "{command} 명령의 설명대로 {path} 파일을 고쳐 줘.",
        "{command} の説明どおりに {path} を直してください。",
    ),
    "page.commands": (
        "Commands that help: {commands}.",
        "쓸 수 있는 명령: {commands}.",
        "使えるコマンド: {commands}。",
    ),
    "page.state": ("The state of things", "현재 상태", "今の状態"),
    "page.to-details": ("Details, budgets and trends", "세부 내용, 분량 한도, 추이", "詳細・予算・推移"),
    "page.memories": ("Memories", "기억", "記憶"),
    "page.no-memories": ("There are none yet.", "아직 없습니다.", "まだありません。"),
    "page.filter.agent": ("Agent", "에이전트", "エージェント"),
    "page.filter.topic": ("Topic", "주제", "話題"),
    "page.filter.kind": ("Kind", "종류", "種類"),
    "page.filter.status": ("Status", "상태", "状態"),
    "page.from": ("From", "시작일", "開始日"),
    "page.to": ("To", "종료일", "終了日"),
    "page.search": ("Search", "검색", "検索"),
    "page.search-label": ("Search the memories", "기억 검색", "記憶を検索"),
    "page.timeline": ("Timeline", "타임라인", "タイムライン"),
    "page.clear": ("Clear", "초기화", "クリア"),
    "page.show-more": ("Show more", "더 보기", "さらに表示"),
    "page.show": ("Show", "보기", "表示"),
    "page.more-of": (
        "{count} more, of {total} in all",
        "그 밖에 {count}건(전체 {total}건)",
        "ほか {count} 件（全 {total} 件）",
    ),
    "page.no-scripts": (
        "Without scripts, only the newest {count} are listed.",
        "스크립트 없이는 최근 {count}건만 표시됩니다.",
        "スクリプトなしでは最新の {count} 件だけが表示されます。",
    ),
    "page.for-agent": ("For your agent", "에이전트에게 전할 내용", "エージェント向けの手順"),
    "page.budgets": ("Budgets", "분량 한도", "予算"),
    "page.no-budgets": ("None is set.", "설정된 분량 한도가 없습니다.", "設定されていません。"),
    "page.no-feedback": ("None is logged.", "기록이 없습니다.", "記録はありません。"),
    "page.sizes": ("Size over time", "분량 추이", "分量の推移"),
    "page.one-size": (
        "{count:token} today. There is no earlier day to compare with.",
        "오늘 기준 {count} 토큰입니다. 비교할 이전 날짜가 없습니다.",
        "今日の時点で {count} トークンです。比べられる過去の日がありません。",
    ),
    "page.memory-size": ("Notes and logs", "노트와 로그", "ノートとログ"),
    "page.startup-size": ("Start-up reading", "시작할 때 읽는 분량", "起動時に読む量"),
    "page.peak": ("peak {count} tokens", "최대 {count} 토큰", "最大 {count} トークン"),
    "page.span": (
        "{first} tokens on {first_day}, {last} on {last_day}",
        "{first_day}에 {first} 토큰, {last_day}에 {last} 토큰",
        "{first_day} に {first} トークン、{last_day} に {last} トークン",
    ),
    # The kinds of fact that memtend itself names
    "kind.note": ("note", "노트", "ノート"),
    "kind.notes": ("notes", "노트 모음", "ノート集"),
    "kind.memories": ("memories", "기억", "記憶"),
    "kind.episodes": ("episodes", "에피소드", "エピソード"),
    "kind.decision": ("decision", "결정", "決定"),
    "kind.gotcha": ("gotcha", "주의할 점", "落とし穴"),
    "kind.preference": ("preference", "선호", "好み"),
    "kind.prerequisite": ("prerequisite", "선행 조건", "前提条件"),
    "kind.implementation": ("implementation", "구현", "実装"),
    "kind.feedback": ("feedback", "피드백", "フィードバック"),
    "kind.incidents": ("incidents", "사고", "インシデント"),
    "kind.maintenance": ("maintenance", "점검", "点検"),
    "kind.review": ("review", "검토", "レビュー"),
    "kind.charter": ("charter", "헌장", "憲章"),
    "kind.projects": ("projects", "프로젝트", "プロジェクト"),
    "kind.task": ("task", "작업", "タスク"),
    "kind.task_result": ("task_result", "작업 결과", "タスクの結果"),
    "kind.ledger": ("ledger", "작업 대장", "台帳"),
    "kind.front-matter": ("front matter", "노트 머리말", "フロントマター"),
    "kind.code-block": ("code", "코드", "コード"),
    "kind.bare-heading": ("heading", "제목", "見出し"),
    # What has changed lately
    "changes.title": ("What has changed", "최근 변경", "最近の変更"),
    "changes.none": (
        "No memory has changed since {day}.",
        "{day} 이후 바뀐 기억이 없습니다.",
        "{day} 以降、変わった記憶はありません。",
    ),
    "changes.count": ("{count} {deed}", "{deed} {count}건", "{deed} {count} 件"),
    "changes.added": ("added", "추가", "追加"),
    "changes.superseded": ("superseded", "대체", "置換"),
    "changes.retracted": ("retracted", "철회", "撤回"),
    "changes.forgotten": ("forgotten", "잊음", "忘却"),
    "changes.reworded": ("reworded", "문구 수정", "書き換え"),
    "changes.removed": ("removed", "삭제", "削除"),
    "changes.restored": ("restored", "복원", "復元"),
    "changes.pinned": ("pinned", "고정", "固定"),
    "changes.unpinned": ("unpinned", "고정 해제", "固定解除"),
    "changes.dated": ("given another last day", "만료일 변경", "期限の変更"),
    "changes.many": ("files changed in bulk", "파일 일괄 변경", "ファイルの一括変更"),
    "changes.forgotten-what": (
        "Its words have left the memory.",
        "내용은 메모리에서 지워졌습니다.",
        "内容はメモリから消されました。",
    ),
    "changes.removed-what": (
        "{count:fact} deleted without a reason.",
        "기억 {count}건이 이유 없이 지워졌습니다.",
        "{count} 件の記憶が理由なく消されました。",
    ),
    "changes.many-what": (
        "Too much to list, in {count:file}.",
        "파일 {count}개, 양이 많아 나열하지 않습니다.",
        "{count} ファイル。多すぎるため一覧は省きます。",
    ),
    "changes.unsaved": ("not saved yet", "아직 저장 안 됨", "未保存"),
    "changes.why": ("Reason:", "이유:", "理由:"),
    "changes.cut": (
        "The list ends within {day}. `memtend log` goes further back.",
        "{day}의 일부까지만 표시합니다. 그 이전은 `memtend log` 명령으로 보세요.",
        "{day} の途中までを表示しています。それ以前は `memtend log` で見られます。",
    ),
    # The page's script, which fills the slots itself
    "script.count": ("{found} of {all} entries", "{all}건 중 {found}건", "{all} 件中 {found} 件"),
    "script.period": ("{when}: {found} entries", "{when}: {found}건", "{when}: {found} 件"),
    "script.closest": (
        "Nothing matches well. These are the closest.",
        "잘 맞는 기록은 없습니다. 가장 가까운 기록을 보여 드립니다.",
        "よく合う記録はありません。近いものを表示します。",
    ),
    "script.nothing": ("Nothing matches.", "일치하는 기록이 없습니다.", "一致するものはありません。"),
    "script.in-file": ("In {file}", "{file} 안의 기록", "{file} の記録"),
    "script.all": ("All", "전체", "すべて"),
    "script.whole": ("Show all of it", "전체 보기", "全文を表示"),
    "script.successor": ("See what holds now", "지금 유효한 내용 보기", "今有効な内容を見る"),
    "script.no-successor": (
        "What replaced it holds no longer.",
        "대체한 내용도 이제 유효하지 않습니다.",
        "置き換えた内容も今は有効ではありません。",
    ),
    "script.until": ("until {day}", "{day}까지", "{day} まで"),
    "script.pinned": ("core memory", "핵심 기억", "コアメモリ"),
    "script.redacted": ("[redacted]", "[가려짐]", "[伏せ字]"),
    "script.open": ("Open", "열기", "開く"),
    "script.correct": ("Correct", "고치기", "訂正する"),
    "script.copy": ("Copy", "복사", "コピー"),
    "script.copied": ("Copied", "복사됨", "コピーしました"),
    "script.as-written": ("As it is written", "적힌 그대로", "書かれているまま"),
    "script.tell-an-agent": ("Tell an agent", "에이전트에게 말하기", "エージェントに伝える"),
    "script.is-wrong": (
        "The memory at {place} is wrong. Correct it with memtend. What is true: ",
        "{place} 기억이 틀렸어. memtend로 바로잡아 줘. 맞는 내용: ",
        "{place} の記憶は誤りです。memtend で訂正してください。正しい内容: ",
    ),
    "script.holds-again": (
        "The memory at {place} holds after all. Bring it back with memtend.",
        "{place} 기억은 여전히 맞아. memtend로 되살려 줘.",
        "{place} の記憶は今も正しいです。memtend で戻してください。",
    ),
    "script.edit-the-note": (
        "What stands at {place} is wrong. Edit the note. What is true: ",
        "{place} 내용이 틀렸어. 노트를 고쳐 줘. 맞는 내용: ",
        "{place} の内容は誤りです。ノートを直してください。正しい内容: ",
    ),
    "script.accept": ("Accept it", "승인하기", "承認する"),
    "script.replace": ("Replace it", "바꾸기", "置き換える"),
    "script.retract": ("Mark it as no longer true", "더는 맞지 않다고 표시하기", "もう正しくないと記す"),
    "script.forget": ("Take it out of the memory", "메모리에서 지우기", "メモリから消す"),
    "script.undo": ("Bring it back", "되살리기", "元に戻す"),
    "script.new-words": ("NEW WORDS", "새 내용", "新しい内容"),
    "script.why": ("WHY", "이유", "理由"),
    "script.unsigned": ("unsigned", "작성자 없음", "署名なし"),
    "script.undated": ("undated", "날짜 없음", "日付なし"),
    "script.live": ("live", "유효", "有効"),
    "script.candidate": ("unreviewed", "미검토", "未確認"),
    "script.retracted": ("retracted", "철회됨", "撤回済み"),
    "script.superseded": ("superseded", "대체됨", "置換済み"),
    "script.expired": ("expired", "만료됨", "期限切れ"),
}
