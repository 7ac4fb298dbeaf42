# Shorthand for the manual's examples. Set TOKEN, then: source docs/curl.sh
API=${SERVER:-http://127.0.0.1:8000}/api/v1

# get PATH, and post PATH [JSON]. PATH is added to $URL, which is usually a campaign's.
get() { curl -sS -H "Authorization: Bearer $TOKEN" "$URL$1"; }
post() { curl -sS -H "Authorization: Bearer $TOKEN" -H "Content-Type: application/json" -d "${2-}" "$URL$1"; }

# found JSON: found a campaign, and point $URL at it.
found() { URL=$API/campaigns; URL=$URL/$(post "" "$1" | show id); }

# show [LIST:] FIELD...: print fields of an answer, such as roll.total, a line for each item of a list.
show() {
    python3 -c '
import json, sys

def pick(value, path):
    for step in path.split("."):
        value = value[int(step) if step.isdigit() else step]
    return value

answer, fields = json.load(sys.stdin), sys.argv[1:]
if "detail" in answer and "detail" not in fields:
    sys.exit(answer["detail"])
if fields[0].endswith(":"):
    rows = pick(answer, fields.pop(0)[:-1])
else:
    rows = [answer] if fields[0].split(".")[0] in answer else answer["items"]
for row in rows:
    values = [pick(row, field) for field in fields]
    print(*(v if isinstance(v, str) else json.dumps(v, ensure_ascii=False) for v in values), sep=" | ")
' "$@"
}
