# Prints a line for each thing in the Fortran module that a user's source can name. The module's
# library is static, so it is the source that must keep compiling. It knows the style of that file.

# Fills `names` from the list after "::", and gives their number. `values` gets what follows "=".
function split_names(line,    count, i, sides) {
    sub(/.*:: */, "", line)
    gsub(/\([^()]*\)| /, "", line)
    count = split(line, names, ",")
    for (i = 1; i <= count; i++) {
        split(names[i], sides, "=")
        names[i] = sides[1]
        values[i] = sides[2]
    }
    return count
}

# Arguments go by place or by keyword. More may follow, if they are optional.
function print_procedure(    i, required) {
    for (i = 1; i <= argument_count; i++) {
        print "fortran " procedure " argument " i ": " arguments[i]
        if (!((procedure, arguments[i]) in is_optional))
            required = required " " arguments[i]
    }
    print "fortran " procedure " requires:" required
}

{ sub(/ *!.*/, ""); sub(/^ +/, ""); $0 = begun $0; begun = "" }
sub(/ *&$/, " ") { begun = $0; next }

/^public ::/ {
    for (i = split_names($0); i > 0; i--)
        is_public[names[i]] = 1
}
/parameter, public ::/ {
    for (i = split_names($0); i > 0; i--)
        print "fortran constant " names[i] " " values[i]
}

/^(private|contains|end type)$/ { type = "" }
type != "" && /::/ && !/private/ {
    for (i = split_names($0); i > 0; i--)
        print "fortran component " type "%" names[i]
}
/^type, public ::/ { print "fortran type " (type = $NF) }

!/^end / && match($0, /(subroutine|function) lw_[a-z_]+\([^)]*/) {
    split(substr($0, RSTART, RLENGTH), parts, "(")
    sub(/.* /, "", parts[1])
    procedure = parts[1] in is_public ? parts[1] : ""
    argument_count = split(parts[2], arguments, /, */)
}
/optional.*::/ {
    for (i = split_names($0); i > 0; i--)
        is_optional[procedure, names[i]] = 1
}
/^end (subroutine|function)/ && procedure != "" { print_procedure(); procedure = "" }
