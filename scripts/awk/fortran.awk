# Prints a line for each thing in the Fortran module that a user's source can name. The module's
# library is static, so it is the source that must keep compiling. It knows the style of that file.

# Fills `names` from the list after "::", and gives their number. `values` gets what follows "=",
# and `types` what precedes "::", with the rank of an array. What is optional is kept apart.
function split_names(line,    count, i, sides, type, bounds) {
    type = line
    sub(/ *::.*/, "", type)
    sub(/, optional/, "", type)
    sub(/.*:: */, "", line)
    gsub(/ /, "", line)
    while (match(line, /\([^()]*\)/)) {
        bounds = substr(line, RSTART + 1, RLENGTH - 2)
        gsub(/,/, ";", bounds)
        line = substr(line, 1, RSTART - 1) "[" bounds "]" substr(line, RSTART + RLENGTH)
    }
    count = split(line, names, ",")
    for (i = 1; i <= count; i++) {
        split(names[i], sides, "=")
        names[i] = sides[1]
        values[i] = sides[2]
        types[i] = type
        if (match(names[i], /\[/)) {
            types[i] = type " " substr(names[i], RSTART)
            names[i] = substr(names[i], 1, RSTART - 1)
        }
    }
    return count
}

# Arguments go by place or by keyword. More may follow, if they are optional.
function describe_procedure(    i, required, lines) {
    for (i = 1; i <= argument_count; i++) {
        lines = lines "fortran " procedure " argument " i ": " arguments[i] "\n"
        lines = lines "fortran " procedure " takes " arguments[i] ": " declared[arguments[i]] "\n"
        if (!((procedure, arguments[i]) in is_optional))
            required = required " " arguments[i]
        if (procedure in is_public && match(declared[arguments[i]], /^procedure\([a-z_]+/))
            is_public[substr(declared[arguments[i]], 11, RLENGTH - 10)] = 1
    }
    if (result != "")
        lines = lines "fortran " procedure " gives: " declared[result] "\n"
    descriptions[procedure] = lines "fortran " procedure " requires:" required
}

{ sub(/ *!.*/, ""); sub(/^ +/, ""); $0 = begun $0; begun = "" }
sub(/ *&$/, " ") { begun = $0; next }

/^public ::/ {
    for (i = split_names($0); i > 0; i--)
        is_public[names[i]] = 1
}
/parameter, public ::/ {
    for (i = split_names($0); i > 0; i--) {
        print "fortran constant " names[i] " " values[i]
        print "fortran constant " names[i] ": " types[i]
    }
}

/^(private|contains|end type)$/ { type = "" }
type != "" && /::/ && !/private/ {
    count = split_names($0)
    for (i = 1; i <= count; i++) {
        print "fortran component " type "%" names[i]
        # A constructor takes them by place.
        print "fortran component " type "%" names[i] " at " (++place) ": " types[i]
    }
}
/^type, public ::/ { print "fortran type " (type = $NF); place = 0 }

!/^end / && match($0, /(subroutine|function) [a-z_]+\([^)]*/) {
    prefix = substr($0, 1, RSTART - 1)
    split(substr($0, RSTART, RLENGTH), parts, "(")
    split(parts[1], words, " ")
    procedure = words[2]
    argument_count = split(parts[2], arguments, /, */)
    result = words[1] == "function" ? procedure : ""
    if (match($0, /result\([a-z_]+/))
        result = substr($0, RSTART + 7, RLENGTH - 7)
    gsub(/^recursive | +$/, "", prefix)
    split("", declared)
    declared[result] = prefix
}
procedure != "" && /::/ {
    for (i = split_names($0); i > 0; i--) {
        declared[names[i]] = types[i]
        if (/optional.*::/)
            is_optional[procedure, names[i]] = 1
    }
}
/^end (subroutine|function)/ && procedure != "" { describe_procedure(); procedure = "" }

# The shape of a procedure that users pass is public too.
END {
    for (name in descriptions)
        if (name in is_public)
            print descriptions[name]
}
