# What $old has and the input lacks: each key with its type, and each value that is not prose.
def leaves: paths(type != "object" and type != "array") as $path
  | {key: ($path | map(strings)), value: getpath($path)};
def keys_and_types: [paths | map(strings)] + [leaves | select(.value != null) | .key + [.value | type]];
def prose: IN("message", "details", "remedy", "because", "summary", "notes", "fires_when", "job");
def facts: [leaves | select(.value != null and .key[0] != "unchecked" and (.key[-1] | prose | not))];

(($old[0] | keys_and_types) - keys_and_types)
+ if $of_this_machine then [] else ($old[0] | facts) - facts end
| unique
