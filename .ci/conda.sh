# Defines conda_tool NAME VERSION, which puts that program from conda-forge on PATH, installing it under $tools if need be.
# Without micromamba, one that is on PATH already will do. It is for other scripts to source.
conda_tool() {
  local prefix=$tools/$1-$2
  if [ ! -x "$prefix/bin/$1" ] && command -v micromamba >/dev/null; then
    micromamba create -q -y -p "$prefix" -c conda-forge "$1=$2"
  fi
  # Only the program itself: its folder also has the compilers and interpreters that it depends on.
  if [ -x "$prefix/bin/$1" ]; then
    mkdir -p "$prefix/alone"
    ln -sf "$prefix/bin/$1" "$prefix/alone/$1"
    PATH=$prefix/alone:$PATH
  fi
  command -v "$1" >/dev/null || { echo "This needs $1 $2, or micromamba to install it." >&2; exit 1; }
}
