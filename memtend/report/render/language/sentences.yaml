# Each English sentence, and then its Korean and its Japanese. `{n}` is a number, `{day}` a date, `{code}` a span
# in backticks, and `{words}` a part that is translated in turn. The first that matches is taken.

# The report
"Memory report":
  - "메모리 보고서"
  - "メモリのレポート"
"Today is {day}, a {words}.":
  - "오늘은 {day} {words}입니다."
  - "今日は {day}（{words}）です。"
"Monday":
  - "월요일"
  - "月曜日"
"Tuesday":
  - "화요일"
  - "火曜日"
"Wednesday":
  - "수요일"
  - "水曜日"
"Thursday":
  - "목요일"
  - "木曜日"
"Friday":
  - "금요일"
  - "金曜日"
"Saturday":
  - "토요일"
  - "土曜日"
"Sunday":
  - "일요일"
  - "日曜日"
"This folder is not in git.":
  - "이 폴더는 git으로 관리되지 않습니다."
  - "このフォルダは git で管理されていません。"
"Branch {code}.":
  - "브랜치는 {code}입니다."
  - "ブランチは {code} です。"
"HEAD is on no branch.":
  - "HEAD가 어느 브랜치에도 속해 있지 않습니다."
  - "HEAD がどのブランチにもありません。"
"Unsaved: {words}.":
  - "저장하지 않은 파일: {words}."
  - "未保存: {words}。"
"Commit and push when the work is done.":
  - "작업이 끝나면 커밋하고 push하세요."
  - "作業が終わったらコミットして push してください。"
"There is no remote, so this memory is on this machine only.":
  - "원격 저장소가 없어 이 메모리는 이 컴퓨터에만 있습니다."
  - "リモートがないため、このメモリはこのマシンにしかありません。"
"Unpushed: {n} commit(s).":
  - "push하지 않은 커밋이 {n}개 있습니다."
  - "push していないコミットが {n} 件あります。"
"Run {code}.":
  - "{code} 명령을 실행하세요."
  - "{code} を実行してください。"
"Make a branch with {code}, and run {code2}.":
  - "{code} 명령으로 브랜치를 만든 뒤 {code2} 명령을 실행하세요."
  - "{code} でブランチを作り、{code2} を実行してください。"
"Behind the remote by {n} commit(s).":
  - "원격보다 커밋 {n}개가 뒤처져 있습니다."
  - "リモートより {n} コミット遅れています。"
"Run {code} before you write.":
  - "쓰기 전에 {code} 명령을 실행하세요."
  - "書く前に {code} を実行してください。"
"These git hooks no longer run memtend: {words}.":
  - "다음 git 훅이 더는 memtend를 실행하지 않습니다: {words}."
  - "次の git フックが memtend を実行しなくなっています: {words}。"
"Git's stash holds changes that no commit has.":
  - "어느 커밋에도 없는 변경이 git stash에 남아 있습니다."
  - "どのコミットにもない変更が git の stash に残っています。"
"Another program has switched the checks off.":
  - "다른 프로그램이 검사를 꺼 버렸습니다."
  - "ほかのプログラムがチェックを無効にしました。"
"Ask an agent to run {code}.":
  - "에이전트에게 {code} 명령을 실행해 달라고 하세요."
  - "{code} を実行するようエージェントに頼んでください。"
"Everything is saved and pushed.":
  - "모두 커밋·push된 상태입니다."
  - "すべて保存され、push されています。"
"No care is due.":
  - "지금 필요한 관리 작업은 없습니다."
  - "今必要な手入れはありません。"
"Due":
  - "할 일"
  - "要対応"
"Errors":
  - "오류"
  - "エラー"
"{n} in all.":
  - "모두 {n}건입니다."
  - "全部で {n} 件です。"
"{n} in all, {n2} of them from before the last check-up.":
  - "모두 {n}건이고, 그중 {n2}건은 지난 점검 전부터 있었습니다."
  - "全部で {n} 件、うち {n2} 件は前回の点検より前からあります。"
"Suppressions":
  - "검사 예외"
  - "チェックの例外"
"Above {n} of a budget":
  - "분량 한도의 {n}를 넘은 항목"
  - "予算の {n} を超えたもの"
"Feedback by month":
  - "월별 피드백"
  - "月別のフィードバック"
"Entries by agent":
  - "에이전트별 기록"
  - "エージェント別の記録"
"{code} silences {code2}: {code3}":
  - "{code}에서 {code2} 검사를 건너뜁니다: {code3}"
  - "{code} で {code2} を抑止しています: {code3}"
"{code} matches nothing in today's files: {code2}":
  - "{code}에 해당하는 내용이 지금은 없습니다: {code2}"
  - "{code} に該当するものは今はありません: {code2}"
"{n} of {n2} {words}, {n3}":
  - "{n} / {n2} {words}, {n3}"
  - "{n} / {n2} {words}、{n3}"
"tokens":
  - "토큰"
  - "トークン"
"lines":
  - "줄"
  - "行"
"bytes":
  - "바이트"
  - "バイト"
"Not growing.":
  - "늘지 않고 있습니다."
  - "増えていません。"
"At {n} a month, it is full in about {n2} day(s).":
  - "한 달에 {n}씩이면 약 {n2}일 뒤에 가득 찹니다."
  - "月に {n} のペースでは、約 {n2} 日で上限に達します。"
"{n} a month.":
  - "한 달에 {n}."
  - "月に {n}。"
"unsigned":
  - "작성자 없음"
  - "署名なし"
"unsigned: {words}":
  - "작성자 없음(기본 문서 포함): {words}"
  - "署名なし（ひな形を含む）: {words}"
"skipped, with nothing to check here: {words}":
  - "검사할 대상이 없는 규칙: {words}"
  - "チェック対象のないルール: {words}"
"undated":
  - "날짜 없음"
  - "日付なし"
"… and {n} more.":
  - "… 그 밖에 {n}건."
  - "… ほか {n} 件。"
"{code} has them all.":
  - "전체 목록은 {code} 옵션으로 볼 수 있습니다."
  - "すべて見るには {code} を付けてください。"
"Since {day}":
  - "{day} 이후"
  - "{day} 以降"
"Nobody has written anything.":
  - "새로 적힌 내용이 없습니다."
  - "新しい記録はありません。"
"Learnt":
  - "알게 된 것"
  - "学んだこと"
"Corrected":
  - "바로잡은 것"
  - "訂正したこと"
"Finished":
  - "끝낸 일"
  - "終えたこと"
"Left open":
  - "남은 일"
  - "残っていること"
"Set memtend up":
  - "memtend 설정"
  - "memtend の導入"
"{words} at start-up":
  - "{words}: 시작할 때 읽는 분량"
  - "{words}: 起動時に読む量"
"Not checked":
  - "검사하지 않은 항목"
  - "未チェック"

# What is due
"the check-up was due on {day}: {words}":
  - "월간 점검 기한({day})이 지났습니다. {words}"
  - "月次点検の期限（{day}）を過ぎています。{words}"
"the review was due on {day}: {words}":
  - "분기 검토 기한({day})이 지났습니다. {words}"
  - "四半期レビューの期限（{day}）を過ぎています。{words}"
"the last was on {day}":
  - "마지막으로 한 날은 {day}입니다"
  - "前回は {day} です"
"none is recorded since the set-up on {day}":
  - "{day}에 설정한 뒤로 기록이 없습니다"
  - "{day} の導入以来、記録がありません"
"none is recorded, and the history goes back to {day}":
  - "{day}부터 시작된 이력에 기록이 없습니다"
  - "{day} からの履歴に記録がありません"
"Work through {code}.":
  - "{code}에 나오는 항목을 차례로 처리하세요."
  - "{code} の項目を順に片付けてください。"
"Go over the rules and the profile with the owner.":
  - "사용자와 함께 규칙과 프로필을 살펴보세요."
  - "ユーザーと一緒にルールとプロフィールを見直してください。"
"Then run {code}.":
  - "그다음 {code} 명령을 실행하세요."
  - "そのあと {code} を実行してください。"
"Then add a row to {code} with the day's date.":
  - "그다음 {code}에 그날 날짜로 행을 추가하세요."
  - "そのあと {code} にその日の日付で行を足してください。"
"Then add a row to {code} with the day's date, and {code2} in a column named {code3}.":
  - "그다음 {code}에 그날 날짜로 행을 추가하고 {code3} 열에 {code2} 값을 적으세요."
  - "そのあと {code} にその日の日付で行を足し、{code3} 列に {code2} と書いてください。"
"a correction of {day} is still open: {code}":
  - "{day}의 지적이 아직 반영되지 않았습니다: {code}"
  - "{day} の指摘がまだ反映されていません: {code}"
"a correction is still open: {code}":
  - "아직 반영되지 않은 지적이 있습니다: {code}"
  - "まだ反映されていない指摘があります: {code}"
"Its status, {code}, is not one that closes it":
  - "상태 값({code})은 완료로 인식되지 않습니다"
  - "状態 {code} は完了とは見なされません"
"Work it into the rule or note where it belongs.":
  - "알맞은 규칙이나 노트에 반영하세요."
  - "ふさわしいルールやノートに反映してください。"
"Then tick its box.":
  - "그다음 체크박스에 표시하세요."
  - "そのあとチェックボックスに印を付けてください。"
"Then set its status to {code}.":
  - "그다음 상태를 {code} 값으로 바꾸세요."
  - "そのあと状態を {code} にしてください。"
"If that word does mean done, name it under {code}.":
  - "그 말이 완료를 뜻한다면 {code}에 등록하세요."
  - "その語が完了の意味なら {code} に登録してください。"
"a correction was closed, but no other file changed for it: {code}":
  - "지적을 닫았지만 그에 따라 바뀐 파일이 없습니다: {code}"
  - "指摘は閉じられましたが、そのために変更されたファイルがありません: {code}"
"If it needs no change, set its status to {code}.":
  - "바꿀 것이 없다면 상태를 {code} 값으로 바꾸세요."
  - "変更が不要なら状態を {code} にしてください。"
"{code} was corrected {n} times":
  - "{code} 관련 지적이 {n}번 있었습니다"
  - "{code} について {n} 回指摘されました"
"{code} was corrected {n} times, last on {day}":
  - "{code} 관련 지적이 {n}번 있었고, 마지막은 {day}입니다"
  - "{code} について {n} 回指摘され、最後は {day} です"
"It came back after {day}, although it had been worked in":
  - "{day}에 반영했는데도 다시 일어났습니다"
  - "{day} に反映したのに再発しました"
"It has not come back since its cure on {day}":
  - "{day}에 대책을 세운 뒤로는 재발하지 않았습니다"
  - "{day} の対策以降、再発していません"
"Nothing needs doing.":
  - "따로 할 일은 없습니다."
  - "対応は不要です。"
"The latest: {words}.":
  - "최근 지적: {words}."
  - "最近の指摘: {words}。"
"Turn the correction into a check, such as a required field, a schema or an entry under {code}.":
  - "이 지적을 필수 필드, 스키마, {code} 항목 같은 검사로 만드세요."
  - "この指摘を、必須フィールド、スキーマ、{code} の項目などのチェックにしてください。"
"If no check can see it, put a reminder where the work happens.":
  - "검사로 잡을 수 없다면 작업하는 자리에 주의 문구를 두세요."
  - "チェックで捉えられなければ、作業する場所に注意書きを置いてください。"
"That can be a skill: the steps, in a {code}.":
  - "{code}에 절차를 적어 스킬로 만들어도 됩니다."
  - "{code} に手順を書いてスキルにしてもかまいません。"
"Failing both, mend a rule before you add one.":
  - "둘 다 안 되면 규칙을 새로 만들기 전에 기존 규칙부터 손보세요."
  - "どちらも無理なら、ルールを足す前に今あるものを直してください。"
"the task {code} has been pending since {day}":
  - "{code} 작업이 {day}부터 대기 중입니다"
  - "タスク {code} が {day} から未完了です"
"Finish it, hand it to another agent, or set its status to {code}.":
  - "끝내거나, 다른 에이전트에게 넘기거나, 상태를 {code} 값으로 바꾸세요."
  - "終えるか、ほかのエージェントに渡すか、状態を {code} にしてください。"
"a {code} line has not changed since {day}: {code2}":
  - "{code} 표시가 있는 줄이 {day} 이후 그대로입니다: {code2}"
  - "{code} の行が {day} から変わっていません: {code2}"
"If it still holds, add the date on which you checked.":
  - "아직 맞다면 확인한 날짜를 적으세요."
  - "今も正しければ、確認した日付を書き足してください。"
"If not, strike it through with a reason.":
  - "아니라면 이유를 적고 취소선을 그으세요."
  - "そうでなければ、理由を添えて取り消し線を引いてください。"
"this was to be reviewed by {day}: {code}":
  - "{day}까지 재검토할 내용입니다: {code}"
  - "{day} までに見直す内容です: {code}"
"this was to be reviewed by {day}, and is due in {n} day(s): {code}":
  - "{day}까지 재검토할 내용으로, {n}일 남았습니다: {code}"
  - "{day} までに見直す内容で、あと {n} 日です: {code}"
"this was last verified on {day}: {code}":
  - "{day}에 마지막으로 확인했습니다: {code}"
  - "最後に確認したのは {day} です: {code}"
"this was last verified on {day}, and is due in {n} day(s): {code}":
  - "{day}에 마지막으로 확인했고, 재확인까지 {n}일 남았습니다: {code}"
  - "最後の確認は {day} で、再確認まであと {n} 日です: {code}"
"If it still holds, give it a new date.":
  - "아직 맞다면 날짜를 새로 적으세요."
  - "今も正しければ、日付を新しくしてください。"
"If it still holds, give it a new date, as YYYY-MM-DD.":
  - "아직 맞다면 YYYY-MM-DD 형식으로 날짜를 새로 적으세요."
  - "今も正しければ、YYYY-MM-DD の形で日付を新しくしてください。"
"If it still holds, add it anew.":
  - "아직 맞다면 새 항목으로 추가하세요."
  - "今も正しければ、新しい項目として追加してください。"
"If not, {words}.":
  - "아니라면 {words}."
  - "そうでなければ、{words}。"
"Either way, {words}.":
  - "어느 쪽이든 {words}."
  - "いずれにしても、{words}。"
"strike it through with a reason, or set its status to {code}":
  - "이유를 적고 취소선을 긋거나 상태를 {code} 값으로 바꾸세요"
  - "理由を添えて取り消し線を引くか、状態を {code} にしてください"
"this expired on {day}: {code}":
  - "{day}에 만료되었습니다: {code}"
  - "{day} に期限が切れました: {code}"
"its expiry date, {code}, is ambiguous":
  - "만료일({code})을 여러 가지로 읽을 수 있습니다"
  - "期限 {code} は複数の読み方ができます"
"its expiry date, {code}, is impossible":
  - "만료일({code})이 존재하지 않는 날짜입니다"
  - "期限 {code} は存在しない日付です"
"this holds only until {day}: {code}":
  - "{day}까지만 유효합니다: {code}"
  - "{day} までしか有効ではありません: {code}"
"If it will hold for longer, give it a new date.":
  - "더 오래 유효하다면 날짜를 새로 적으세요."
  - "もっと長く有効なら、日付を新しくしてください。"
"{code} dates from {day}, and that time is over: {code2}":
  - "{day}에 적은 {code} 시점이 이미 지났습니다: {code2}"
  - "{day} に書かれた {code} はもう過ぎています: {code2}"
"Write the date in its place, or strike the line through if it is over.":
  - "그 자리에 날짜를 적거나, 끝난 일이면 취소선을 그으세요."
  - "代わりに日付を書くか、終わったことなら取り消し線を引いてください。"
"a template's text was never filled in: {code}":
  - "템플릿 문구가 채워지지 않은 채 남아 있습니다: {code}"
  - "テンプレートの文が埋められないまま残っています: {code}"
"a template's text was never filled in, and {n} more line(s) here: {code}":
  - "템플릿 문구가 채워지지 않은 채 남아 있습니다(그 밖에 {n}줄): {code}"
  - "テンプレートの文が埋められないまま残っています（ほか {n} 行）: {code}"
"Fill it in, or delete it.":
  - "채우거나 지우세요."
  - "埋めるか、消してください。"
"this page of current state was last changed on {day}, and the work has gone on for {n} commit(s) since":
  - "현재 상태를 적은 이 문서는 {day} 이후 그대로인데, 그사이 커밋이 {n}개 쌓였습니다"
  - "現状を書いたこのページは {day} から変わっていませんが、その後 {n} 件のコミットがありました"
"Bring it up to date.":
  - "최신 내용으로 고치세요."
  - "最新の内容にしてください。"
"If its work is over, move it to an archive.":
  - "끝난 일이라면 보관함으로 옮기세요."
  - "終わった仕事ならアーカイブへ移してください。"
"{code} disagrees with {words}":
  - "{code} 내용이 다음과 어긋납니다: {words}"
  - "{code} は次と食い違っています: {words}"
"Retract the one that is wrong, as with {code}.":
  - "{code} 명령처럼 틀린 쪽을 철회하세요."
  - "{code} のようにして、誤っているほうを撤回してください。"
"If both hold, say in each what it is about.":
  - "둘 다 맞다면 각각 무엇에 관한 내용인지 적으세요."
  - "どちらも正しければ、それぞれ何についてかを書いてください。"
"this says nearly the same as {words}":
  - "다음과 거의 같은 내용입니다: {words}"
  - "次とほぼ同じ内容です: {words}"
"The two have {n} more such pair(s)":
  - "두 파일에 이런 쌍이 {n}개 더 있습니다"
  - "この二つには、同様の組があと {n} 組あります"
"Their words differ, so read both.":
  - "표현이 다르므로 둘 다 읽어 보세요."
  - "文面が違うので、両方を読んでください。"
"If they mean the same, one is enough.":
  - "같은 뜻이라면 하나로 충분합니다."
  - "同じ意味なら、一つで十分です。"
"this repeats line {n}: {code}":
  - "{n}행과 중복됩니다: {code}"
  - "{n} 行目と重複しています: {code}"
"{n} fact(s) from here on repeat line {n2} on: {code}":
  - "여기부터 사실 {n}개가 {n2}행 이하와 중복됩니다: {code}"
  - "ここからの {n} 件の事実が {n2} 行目以降と重複しています: {code}"
"this is at {code} too, and an agent loads both: {code2}":
  - "{code}에도 있어 에이전트가 두 번 읽습니다: {code2}"
  - "{code} にもあり、エージェントは両方を読み込みます: {code2}"
"{n} fact(s) from here on are at {code} too, and an agent loads both: {code2}":
  - "여기부터 사실 {n}개가 {code}에도 있어 에이전트가 두 번 읽습니다: {code2}"
  - "ここからの {n} 件の事実は {code} にもあり、エージェントは両方を読み込みます: {code2}"
"Run {code} to remove the copy.":
  - "{code} 명령으로 중복을 지우세요."
  - "{code} で重複を消してください。"
"If both say it of the same thing, keep only one.":
  - "둘 다 같은 대상에 관한 내용이라면 하나만 남기세요."
  - "どちらも同じものについての記述なら、一方だけを残してください。"
"the file has {n} {words}, {n2} over its budget of {n3}":
  - "파일이 {n} {words} 분량으로, 분량 한도 {n3}보다 {n2}만큼 많습니다"
  - "ファイルは {n} {words}で、予算 {n3} を {n2} 超えています"

# The Issue
"Memory maintenance is due":
  - "메모리를 관리할 때가 되었습니다"
  - "メモリの手入れの時期です"
"Care that is due":
  - "해야 할 관리"
  - "必要な手入れ"
"Leaks":
  - "유출"
  - "漏えい"
"Errors to mend":
  - "고쳐야 할 오류"
  - "直すべきエラー"
"To have an agent do it, paste this:":
  - "에이전트에게 맡기려면 아래 글을 붙여 넣으세요:"
  - "エージェントに任せるには、次の文を貼り付けてください:"
"Do the maintenance of this memory repo.":
  - "이 메모리 저장소를 관리해 줘."
  - "このメモリリポジトリの手入れをしてください。"
"Pull, run {code}, and work through the errors and what is due.":
  - "pull한 뒤 {code} 명령을 실행하고 오류와 밀린 일을 처리해."
  - "pull して {code} を実行し、エラーと要対応の項目を片付けてください。"
"Each finding says what to do.":
  - "할 일은 항목마다 적혀 있어."
  - "すべきことは各項目に書いてあります。"
"Ask me before you drop a memory or change a rule.":
  - "기억을 지우거나 규칙을 바꾸기 전에는 나에게 물어봐."
  - "記憶を消したりルールを変えたりする前に、私に聞いてください。"
"Then run {code}, and again with {code2} if you did the quarterly review.":
  - "그다음 {code} 명령을 실행하고, 분기 검토도 했다면 {code2} 값을 붙여 한 번 더 실행해."
  - "そのあと {code} を実行し、四半期レビューもしたなら {code2} を付けてもう一度実行してください。"
"Commit, push, and confirm that the push arrived.":
  - "커밋하고 push한 뒤 원격에 올라갔는지 확인해."
  - "コミットして push し、届いたことを確認してください。"
"The patrol closes this Issue at its next run after nothing is left.":
  - "남은 일이 없으면 다음 정기 검사 때 이 이슈가 자동으로 닫힙니다."
  - "残りがなくなると、次の巡回でこの Issue は自動的に閉じられます。"
"Nothing is due any more.":
  - "이제 남은 일이 없습니다."
  - "もう対応が必要なものはありません。"
"The patrol reopens this Issue when something is.":
  - "할 일이 생기면 이 이슈가 다시 열립니다."
  - "必要になれば、この Issue は再び開かれます。"

# The page
"memory report":
  - "메모리 보고서"
  - "メモリのレポート"
"As of {day}.":
  - "{day} 기준."
  - "{day} 時点。"
"This folder is not in git, so it has no history.":
  - "이 폴더는 git으로 관리되지 않아 이력이 없습니다."
  - "このフォルダは git で管理されていないため、履歴がありません。"
"Not saved yet: {n} file(s).":
  - "아직 저장하지 않은 파일이 {n}개 있습니다."
  - "未保存のファイルが {n} 件あります。"
"This memory is on this machine only.":
  - "이 메모리는 이 컴퓨터에만 있습니다."
  - "このメモリはこのマシンにしかありません。"
"Only on this machine so far: {n} commit(s).":
  - "커밋 {n}개가 아직 이 컴퓨터에만 있습니다."
  - "{n} 件のコミットがまだこのマシンにしかありません。"
"Elsewhere there is newer work: {n} commit(s).":
  - "다른 곳에 더 새로운 커밋이 {n}개 있습니다."
  - "ほかの場所に新しいコミットが {n} 件あります。"
"The state of things":
  - "현재 상태"
  - "今の状態"
"Details, budgets and trends":
  - "세부 내용, 분량 한도, 추이"
  - "詳細・予算・推移"
"Budgets and trends":
  - "분량 한도와 추이"
  - "予算と推移"
"Memories":
  - "기억"
  - "記憶"
"There are none yet.":
  - "아직 없습니다."
  - "まだありません。"
"Agent":
  - "에이전트"
  - "エージェント"
"Topic":
  - "주제"
  - "話題"
"Kind":
  - "종류"
  - "種類"
"Status":
  - "상태"
  - "状態"
"From":
  - "시작일"
  - "開始日"
"To":
  - "종료일"
  - "終了日"
"Search":
  - "검색"
  - "検索"
"Search the memories":
  - "기억 검색"
  - "記憶を検索"
"Timeline":
  - "타임라인"
  - "タイムライン"
"Clear":
  - "초기화"
  - "クリア"
"Show more":
  - "더 보기"
  - "さらに表示"
"Show":
  - "보기"
  - "表示"
"Without scripts, only the newest {n} are listed.":
  - "스크립트 없이는 최근 {n}건만 표시됩니다."
  - "スクリプトなしでは最新の {n} 件だけが表示されます。"
"{n} of {n2} entries":
  - "{n2}건 중 {n}건"
  - "{n2} 件中 {n} 件"
"{n}: {n2} entries":
  - "{n}: {n2}건"
  - "{n}: {n2} 件"
"No entry has every word.":
  - "모든 단어가 들어 있는 기록은 없습니다."
  - "すべての語を含む記録はありません。"
"These are the closest.":
  - "가장 가까운 기록을 보여 드립니다."
  - "近いものを表示します。"
"Nothing matches.":
  - "일치하는 기록이 없습니다."
  - "一致するものはありません。"
"All":
  - "전체"
  - "すべて"
"live":
  - "유효"
  - "有効"
"unreviewed":
  - "미검토"
  - "未確認"
"retracted":
  - "철회됨"
  - "撤回済み"
"superseded":
  - "대체됨"
  - "置換済み"
"expired":
  - "만료됨"
  - "期限切れ"
"Show all of it":
  - "전체 보기"
  - "全文を表示"
"See what holds now":
  - "지금 유효한 내용 보기"
  - "今有効な内容を見る"
"In {n}":
  - "{n} 안의 기록"
  - "{n} の記録"
"To be mended":
  - "고쳐야 할 것"
  - "直すべきもの"
"Budgets":
  - "분량 한도"
  - "予算"
"None is set.":
  - "설정된 분량 한도가 없습니다."
  - "設定されていません。"
"None is logged.":
  - "기록이 없습니다."
  - "記録はありません。"
"Size over time":
  - "분량 추이"
  - "分量の推移"
"Exceptions":
  - "검사 예외"
  - "チェックの例外"
"For your agent":
  - "에이전트에게 전할 내용"
  - "エージェント向けの手順"
"{n} token(s) today.":
  - "오늘 기준 {n} 토큰입니다."
  - "今日の時点で {n} トークンです。"
"There is no earlier day to compare with.":
  - "비교할 이전 날짜가 없습니다."
  - "比べられる過去の日がありません。"
"Notes and logs":
  - "노트와 로그"
  - "ノートとログ"
"Start-up reading":
  - "시작할 때 읽는 분량"
  - "起動時に読む量"
"peak {n} tokens":
  - "최대 {n} 토큰"
  - "最大 {n} トークン"
"{n} tokens on {day}, {n2} on {day2}":
  - "{day}에 {n} 토큰, {day2}에 {n2} 토큰"
  - "{day} に {n} トークン、{day2} に {n2} トークン"
"{n} more":
  - "그 밖에 {n}건"
  - "ほか {n} 件"
"{n} more, of {n2} in all":
  - "그 밖에 {n}건(전체 {n2}건)"
  - "ほか {n} 件（全 {n2} 件）"
"A password or a key is written in the memory":
  - "메모리에 비밀번호나 키가 적혀 있습니다"
  - "メモリにパスワードかキーが書かれています"
"Revoke or change it first.":
  - "먼저 폐기하거나 변경하세요."
  - "まず無効にするか変更してください。"
"Git's history keeps it even after it is deleted.":
  - "파일에서 지워도 git 이력에는 남습니다."
  - "ファイルから消しても git の履歴には残ります。"
"A private file is stored with the memory":
  - "비공개 파일이 메모리와 함께 저장되어 있습니다"
  - "非公開のファイルがメモリと一緒に保存されています"
"Change any login that it holds.":
  - "그 안에 든 로그인 정보를 모두 바꾸세요."
  - "中にあるログイン情報はすべて変更してください。"
"An id or account number is written in the memory":
  - "메모리에 신분 번호나 계좌 번호가 적혀 있습니다"
  - "メモリに個人番号か口座番号が書かれています"
"Have it taken out.":
  - "에이전트에게 빼 달라고 하세요."
  - "エージェントに取り除いてもらってください。"
"A note has text that you cannot see":
  - "노트에 눈에 보이지 않는 글자가 있습니다"
  - "ノートに目に見えない文字があります"
"An agent reads it all the same.":
  - "에이전트는 그 글자도 읽습니다."
  - "エージェントはそれも読みます。"
"The regular upkeep is overdue":
  - "정기 점검 기한이 지났습니다"
  - "定期点検の期限を過ぎています"
"Ask an agent to do the check-up.":
  - "에이전트에게 점검을 맡기세요."
  - "エージェントに点検を頼んでください。"
"Corrections of yours have not been worked in":
  - "지적하신 내용이 아직 반영되지 않았습니다"
  - "あなたの指摘がまだ反映されていません"
"Until they are, the same mistake can come again.":
  - "반영되기 전에는 같은 실수가 되풀이될 수 있습니다."
  - "反映されるまで、同じミスが起こりえます。"
"You have corrected the same thing several times":
  - "같은 내용을 여러 번 지적하셨습니다"
  - "同じことを何度も指摘しています"
"Ask an agent to turn it into a rule or a check.":
  - "에이전트에게 규칙이나 검사로 만들어 달라고 하세요."
  - "ルールかチェックにするようエージェントに頼んでください。"
"A mistake that was cured has stayed away":
  - "대책을 세운 실수가 재발하지 않았습니다"
  - "対策したミスは再発していません"
"Some memories may be out of date":
  - "낡았을 수 있는 기억이 있습니다"
  - "古くなったかもしれない記憶があります"
"Tell an agent which of them still hold.":
  - "아직 맞는 것이 무엇인지 에이전트에게 알려 주세요."
  - "どれが今も正しいか、エージェントに伝えてください。"
"Some memories expire soon":
  - "곧 만료되는 기억이 있습니다"
  - "まもなく期限が切れる記憶があります"
"Tell an agent if they will hold for longer.":
  - "더 오래 유효하다면 에이전트에게 알려 주세요."
  - "もっと長く有効なら、エージェントに伝えてください。"
"Some memories contradict each other":
  - "서로 어긋나는 기억이 있습니다"
  - "食い違う記憶があります"
"Tell an agent which one is right.":
  - "어느 쪽이 맞는지 에이전트에게 알려 주세요."
  - "どちらが正しいか、エージェントに伝えてください。"
"Some things are written down twice":
  - "두 번 적힌 내용이 있습니다"
  - "二度書かれている内容があります"
"An agent can remove the copies.":
  - "에이전트가 중복을 지울 수 있습니다."
  - "エージェントが重複を消せます。"
"Work between agents is waiting or unfinished":
  - "에이전트 사이에 대기 중이거나 끝나지 않은 일이 있습니다"
  - "エージェント間に、待ちや未完了の仕事があります"
"Ask the agent whose task it is.":
  - "그 일을 맡은 에이전트에게 물어보세요."
  - "担当のエージェントに聞いてください。"
"Entries of a log were lost or rewritten":
  - "로그 항목이 사라졌거나 고쳐 쓰였습니다"
  - "ログの項目が失われたか、書き換えられました"
"An agent can put them back from the history.":
  - "에이전트가 이력에서 되살릴 수 있습니다."
  - "エージェントが履歴から戻せます。"
"Memories have vanished":
  - "사라진 기억이 있습니다"
  - "消えた記憶があります"
"Some links lead nowhere":
  - "끊어진 링크가 있습니다"
  - "切れたリンクがあります"
"An agent that follows one finds nothing.":
  - "에이전트가 따라가도 아무것도 찾지 못합니다."
  - "エージェントがたどっても何も見つかりません。"
"Some files have grown too long":
  - "너무 길어진 파일이 있습니다"
  - "長くなりすぎたファイルがあります"
"Every conversation pays for reading them.":
  - "대화할 때마다 그만큼 읽는 비용이 듭니다."
  - "会話のたびに、読む負担がかかります。"
"An agent does not read all that is meant for it":
  - "에이전트가 읽어야 할 내용을 다 읽지 못합니다"
  - "エージェントが読むべき内容を読み切れていません"
"What is past its limit is cut off.":
  - "한도를 넘는 부분은 잘립니다."
  - "上限を超えた部分は切り捨てられます。"
"Some files are not in order":
  - "손봐야 할 파일이 있습니다"
  - "整っていないファイルがあります"

# Lists
"{words} and {n} more":
  - "{words} 외 {n}개"
  - "{words} ほか {n} 件"
"{words} and {code}":
  - "{words}, {code}"
  - "{words}、{code}"
"{code}: {words}":
  - "{code}: {words}"
  - "{code}: {words}"
