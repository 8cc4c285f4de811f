# What bin/longbow and benchmarks/run ask of Maven. They source this with $root set to the checkout.

fail() {
  echo "$(basename "$0"): $*" >&2
  exit 1
}

java=${JAVA_HOME:+$JAVA_HOME/bin/}java
command -v "$java" > /dev/null || fail "Java 17 or later is needed; install a JDK or set JAVA_HOME"

# maven WHAT ARGUMENTS...: runs Maven in the checkout, and shows its errors only if it fails.
maven() {
  local log=$root/target/maven.log
  command -v mvn > /dev/null || fail "Maven (mvn) is needed once, for this step: $1"
  echo "$1..." >&2
  shift
  mkdir -p "$root/target"
  if ! (cd "$root" && mvn -B -Dstyle.color=never -DskipTests "$@") > "$log" 2>&1 < /dev/null; then
    grep -m 5 '^\[ERROR\]' "$log" >&2 || true
    fail "Maven failed; its output is in $log"
  fi
}

# is_stale FILE PATH...: whether FILE is missing or older than anything under the checkout's PATHs.
is_stale() {
  local file=$1
  shift
  [[ ! -f $file ]] || [[ -n $(cd "$root" && find "$@" -newer "$file" -print -quit) ]]
}

# The sources of longbow.jar, for is_stale.
jar_sources=(pom.xml {core,datasource,cpu-exec,gpu-exec,catalyst-rules,bundle}/{pom.xml,src/main})

# spark_class_path [VERSION]: prints the class path of that Spark, or of the one in pom.xml.
spark_class_path() {
  local file=$root/target/spark${1:+-$1}.classpath
  if is_stale "$file" pom.xml; then
    rm -f "$file"
    maven "Fetching Spark" --non-recursive ${1:+"-Dspark.version=$1"} \
      dependency:build-classpath -DincludeScope=provided "-Dmdep.outputFile=$file"
  fi
  cat "$file"
}
