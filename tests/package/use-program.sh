#!/usr/bin/env bash
# Uses an installed smew as a newcomer would, with nothing but bash, grep and coreutils beside it.
# Leaves chart.png in the home folder.
# Usage: use-program.sh PREFIX
set -euo pipefail
trap 'echo "use-program.sh: line $LINENO failed" >&2' ERR
prefix=$1
examples=$prefix/share/doc/smew/examples
cd "$HOME"
((EUID != 0))

# Through a link, as docs/install.md has it for the tarball.
mkdir bin data out
ln -s "$prefix/bin/smew" bin/
PATH=$HOME/bin:$PATH
printf 'region,amount\nNorth,40\nSouth,5\nNorth,2\n' >data/sales.csv
sql='SELECT region, sum(amount) AS total FROM data GROUP BY region ORDER BY region'
answer=$'region,total\nNorth,42\nSouth,5'

doctor=$(smew doctor)
[[ $doctor =~ Landlock\ +on.*seccomp\ +on && $doctor == *"\"command\": \"$prefix/bin/smew\""* ]]

[[ $(smew query "$sql" data) == "$answer" ]]
[[ $(smew query 'SELECT count(*) > 0 AS any FROM sales' "$examples/shop") == $'any\ntrue' ]]

smew chart "$sql" data -o out/chart.svg
grep -q '>North</text>' out/chart.svg
smew chart "$sql" data -o chart.png
[[ $(head -c 4 chart.png | tail -c 3) == PNG ]]
# Letters that the chart font lacks send it to the system's fonts, if there are any.
smew chart "SELECT '東京' AS city, 1 AS n UNION ALL SELECT '大阪', 2" data -o out/cities.png
[[ -s out/cities.png ]]

smew export --quiet 'FROM data' data -o out/sales.xlsx
[[ $(smew query "$sql" out/sales.xlsx) == "$answer" ]]

smew report --quiet "$examples/review.md" "$examples/shop" -o out/review.html
grep -q '<svg' out/review.html
smew report --quiet "$examples/review.md" "$examples/shop" -o out/review.xlsx
[[ $(head -c 2 out/review.xlsx) == PK ]]

echo '<table><tr><th>region<th>amount<tr><td>North<td>42<tr><td>South<td>5</table>' >out/page.html
[[ $(smew query --quiet "$sql" out/page.html) == "$answer" ]]

# Windows-1251.
moscow='\xcc\xee\xf1\xea\xe2\xe0' capital='\xf1\xf2\xee\xeb\xe8\xf6\xe0 \xd0\xee\xf1\xf1\xe8\xe8'
printf 'city,about\n%b,%b\n' "$moscow" "$capital" >out/cities.csv
[[ $(smew query --quiet 'FROM data' out/cities.csv) == $'city,about\nМосква,столица России' ]]

noon="SELECT TIMESTAMPTZ '2025-07-01 12:00:00+00' AS noon"
[[ $(smew query --quiet "$noon" data --set timezone=Asia/Tokyo) == *2025-07-01?21:00:00* ]]
[[ $(TZ=America/New_York smew query --quiet "$noon" data) == *2025-07-01?08:00:00* ]]

coproc smew mcp data
mcp=$COPROC_PID to_mcp=${COPROC[1]}
request() {
    printf '{"jsonrpc":"2.0","id":%s,"method":"%s","params":%s}\n' "$@" >&"$to_mcp"
    read -r -t 120 reply <&"${COPROC[0]}"
}
request 1 initialize '{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"test","version":"1"}}'
request 2 tools/call "{\"name\":\"data_query\",\"arguments\":{\"sql\":\"$sql\"}}"
[[ $reply == *'"rows":[["North",42],["South",5]]'* ]]
exec {to_mcp}>&-
wait "$mcp"

coproc smew serve --port 0 data 2>/dev/null
server=$COPROC_PID
trap 'kill "$server"' EXIT
read -r -t 120 link <&"${COPROC[0]}"
[[ $link =~ :([0-9]+)/ ]]
port=${BASH_REMATCH[1]}
get() {
    exec {socket}<>"/dev/tcp/127.0.0.1/$port"
    printf 'GET %s HTTP/1.0\r\nHost: localhost\r\n\r\n' "$1" >&"$socket"
    cat <&"$socket"
}
[[ $(get /) == *'200 OK'*'<title>smew'* ]]
if [[ -e $prefix/lib/smew/dashboard ]]; then
    [[ $(get /dashboard) == *'<h1>Garden shop</h1>'* ]]
else
    [[ $(get /dashboard) == *'leave out the example dashboard'* ]]
fi
trap - EXIT
kill "$server"
wait "$server"

# docs/install.md says that these folders hold all that smew stores.
rm -rf bin data out .config/smew .local/share/smew .cache/smew
[[ $(find . ! -type d) == ./chart.png ]]
