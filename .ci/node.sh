# Puts Node 22 or later on PATH, installing it under $tools if need be. It is for other scripts to source.
PATH=$tools/node-22/bin:$PATH
if ! node -e 'process.exit(parseInt(process.versions.node) < 22 ? 1 : 0)' 2>/dev/null; then
  command -v micromamba >/dev/null || { echo "The checks need Node 22.19 or later, or micromamba to install it."; exit 1; }
  micromamba create -q -y -p "$tools/node-22" -c conda-forge nodejs=22
  hash -r
fi
