# Source this file to get, in `release`, a folder with the last release's example programs and, in lib, its jars.
# They are built once from this repository's history.

release_commit=4feebaa
release=${XDG_CACHE_HOME:-$HOME/.cache}/microvm-sdk/release-$release_commit

if [ ! -d "$release" ]; then
  release_source=$(mktemp -d)
  git archive $release_commit | tar -x -C "$release_source"
  (cd "$release_source" && mvn -B -ntp -q -Dquick -Dmaven.test.skip -pl examples -am package </dev/null >&2)
  mkdir -p "$release.new"
  cp -r "$release_source"/examples/{lab.yaml,target/examples.jar,target/lib} "$release.new"
  mv "$release.new" "$release"
  rm -rf "$release_source"
fi
