# The smallest bundler: joins src/*.js into one script, with a source map of one piece per line.
set -e
mkdir -p dist && cp src/*.html src/*.css dist/ && : >dist/app.js
sections=
for file in src/*.js; do
  lines=$(sed '1s/.*/AAAA/; 1!s/.*/;AACA/' "$file" | tr -d '\n')
  map="{\"version\":3,\"sources\":[\"../$file\"],\"names\":[],\"mappings\":\"$lines\"}"
  sections="$sections${sections:+,}{\"offset\":{\"line\":$(wc -l <dist/app.js),\"column\":0},\"map\":$map}"
  cat "$file" >>dist/app.js
done
echo "{\"version\":3,\"sections\":[$sections]}" >dist/app.js.map
echo '//# sourceMappingURL=app.js.map' >>dist/app.js
