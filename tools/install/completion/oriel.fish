# `oriel --complete` reads the line up to the cursor, and prints what its last word may become.
function __oriel_candidates
    commandline --current-process --cut-at-cursor | oriel --complete 2>/dev/null
end
complete --command oriel --condition '__oriel_candidates | string length --quiet' --no-files \
    --arguments '(__oriel_candidates)'
