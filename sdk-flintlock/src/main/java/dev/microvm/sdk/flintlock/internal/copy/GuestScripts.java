package dev.microvm.sdk.flintlock.internal.copy;

/** The shell scripts of a copy, for GNU's tools and BusyBox's. Each takes its paths as arguments. */
public final class GuestScripts {
    /** The archive's entry for the file or tree that is copied in. */
    public static final String CONTENT = "content";

    /**
     * The archive's last entry, which proves that it is complete. tar does not notice if an archive is truncated
     * between two entries.
     */
    public static final String END = "end";

    /** The name that a single file has in the archive that is copied out. */
    public static final String SINGLE_FILE = "stdin";

    /**
     * Unpacks beside the target $1, in a new folder named $2, and then renames each file or new tree into place. No
     * path goes to tar, since GNU's would take a backslash in it for an escape.
     */
    public static final String UNPACK = """
            set -e
            place() {
              if [ -d "$1" ] && [ ! -L "$1" ] && [ -d "$2" ]; then
                chmod u+rwx "$1"
                for entry in "$1"/* "$1"/.[!.]* "$1"/..?*; do
                  if [ -e "$entry" ] || [ -L "$entry" ]; then place "$entry" "$2/${entry##*/}"; fi
                done
              elif [ -d "$2" ] && [ ! -L "$2" ]; then
                echo "$2 is a directory" >&2
                exit 1
              else
                if [ -L "$2" ]; then rm -f "$2"; fi
                mv -f "$1" "$2"
              fi
            }
            if [ -d "$1" ]; then stage=$1/$2; else stage=${1%/*}/$2; fi
            mkdir -p "${stage%/*}/"
            mkdir -m 700 "$stage"
            trap 'chmod -R u+rwx "$stage"; rm -rf "$stage"' EXIT
            trap 'exit 143' TERM
            (cd "$stage" && tar -x -p -o -f -)
            if [ ! -e "$stage/end" ]; then echo "the archive was cut short" >&2; exit 1; fi
            place "$stage/content" "$1"
            """;

    /** Packs the file or tree $1. A file goes through /dev/stdin, so that its name does not go to tar either. */
    public static final String PACK = """
            if [ -d "$1" ]; then
              cd "$1" && exec tar -c -f - .
            elif [ -f "$1" ]; then
              cd /dev && exec tar -c -h -f - stdin <"$1"
            else
              echo "there is no such file or directory" >&2
              exit 66
            fi
            """;

    /** The exit code of {@link #PACK} for a path that is not there. */
    public static final int ABSENT = 66;

    private GuestScripts() {}
}
