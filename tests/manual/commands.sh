#!/usr/bin/env bash
# The manual's commands, on files made here. usage: commands.sh FOLDER_OF_THE_COMMAND
set -euo pipefail
PATH=$1:$PATH
samples=$(cd "$(dirname "${BASH_SOURCE[0]}")/../cli/samples" && pwd)
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"

# expect WORD...: standard input holds just these, in this order.
expect() { diff <(printf '%s\n' "$@") <(tr -s ' \t' '\n'); }

printf '%s\n' 2.5 -1 10 >prices.txt
printf '%s\n' a,b,7 c,d,9 e,f,7 >sales.csv
cp "$samples/version1.npy" keys.npy
printf '\2\0\0\0\1\0\0\0' >keys.bin
printf '\2\0\0\0\0\0\0\0\1\0\0\0\0\0\0\0' >huge.u64
mkdir scratch src
printf '%s\n' Ada Grace | tee names.txt blocked.txt >probes.txt
printf '%s\n' Ada nobody | tee letters.txt >server.log
printf '%s\n' xmalloc calloc >src/main.c
echo 'kernel void blur(global float *row) { row[0] = row[RADIUS]; }' >blur.cl

{
    cleat sort prices.txt -o sorted.txt
    cleat match -f names.txt -c server.log
} | expect 1
expect -1.0 2.5 10.0 <sorted.txt
cleat doctor | grep -F host
rm sorted.txt

{
    cleat sort prices.txt
    cut -d, -f3 sales.csv | cleat sort -ru
    cleat sort keys.npy -o keys.npy
    cleat sort keys.bin --type u32 -o sorted.bin
    cleat sort prices.txt --indices
    cleat sort huge.u64 --memory 2G -T scratch -o huge.u64
} | expect -1.0 2.5 10.0 9 7 1 0 2
cmp keys.npy "$samples/sorted.npy"
cat sorted.bin huge.u64 | od -An -tu4 | sed 's/^ *//' | expect 1 2 1 0 2 0

cleat check blur.cl -D RADIUS=3 | grep -F row

# As if the server had stopped.
tail() { cat "$2"; }
# shellcheck disable=SC2035 # the names are known
{
    cleat match -f names.txt letters.txt
    cleat match -rnw -e malloc -e calloc src
    tail -f server.log | cleat match -f blocked.txt
    cleat match --tally -f names.txt *.txt | sort -rn
    cleat match -f probes.txt --save probes.dict
} | expect Ada src/main.c:2:calloc Ada 4 Ada 3 Grace
cleat match -f probes.dict letters.txt | expect Ada

seq -f 'ERROR %09.0f' 70000 | tee app.log >original.log
{
    cleat pack app.log
    cleat unpack -l app.log.cleat
} | grep -F ' 1120000 '
cleat unpack app.log.cleat --range 1M:4K | cmp - <(seq -f 'ERROR %09.0f' 65537 65792)
cleat match -c -e ERROR app.log.cleat | expect 70000
: >app.log
cleat unpack -f app.log.cleat
cmp app.log original.log
tar -cf - src | cleat pack >src.tar.cleat
tar -I 'cleat pack' -tf src.tar.cleat | expect src/ src/main.c

mkdir samples
seq -f '{"order":%.0f}' 900 >samples/a.json
echo '{"order":1234}' >order.json
cleat pack --train samples/*.json -o orders.dict
cleat pack -D orders.dict order.json
cleat unpack -D orders.dict -c order.json.cleat | cmp - order.json
cleat pack --dict names.txt letters.txt
cleat unpack -c letters.txt.cleat | expect Ada nobody
