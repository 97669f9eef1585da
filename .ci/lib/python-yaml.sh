# Source this file and call `need_python_yaml DIR`, which installs PyYAML under DIR unless Python has it already.

need_python_yaml() {
  if ! python3 -c 'import yaml' 2>/dev/null; then
    python3 -m pip install -q --target "$1/python" PyYAML
    export PYTHONPATH=$1/python
  fi
}
