package shard

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"foxing/datasets/store"
)

// factsOf flattens the manifest into values named by their paths, such as "recipe.style.size".
// It leaves out Count, which may be learnt only at the end of a run.
func factsOf(m store.Manifest) (map[string]string, error) {
	facts := map[string]string{}
	for kind, inputs := range map[string][]store.Input{"input": m.Inputs, "font": m.Fonts} {
		for i, input := range inputs {
			facts[fmt.Sprintf("%s %d", kind, i+1)] = fmt.Sprintf("%s (SHA-256 %.16s)", input.Name, input.SHA256)
		}
	}
	m.Inputs, m.Fonts, m.Count = nil, nil, 0
	data, err := json.Marshal(m)
	if err != nil {
		return nil, fmt.Errorf("encoding the manifest: %w", err)
	}
	var tree map[string]any
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	if err := decoder.Decode(&tree); err != nil {
		return nil, err
	}
	flatten(facts, "", tree["settings"])
	delete(tree, "settings")
	flatten(facts, "", tree)
	return facts, nil
}

func flatten(facts map[string]string, path string, value any) {
	switch value := value.(type) {
	case nil:
	case map[string]any:
		if path != "" {
			path += "."
		}
		for key, child := range value {
			flatten(facts, path+key, child)
		}
	case []any:
		for i, child := range value {
			flatten(facts, fmt.Sprintf("%s[%d]", path, i), child)
		}
	default:
		facts[path] = fmt.Sprint(value)
	}
}

// fingerprint ties a receipt to the manifest that its shard was made under.
func fingerprint(facts map[string]string) string {
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q", facts))) // fmt sorts the keys
}

// differences says in words where two sets of facts disagree.
func differences(stored, wanted map[string]string) []string {
	const shown = 4 // another recipe differs in dozens of values
	all := maps.Clone(stored)
	maps.Copy(all, wanted)
	describe := func(facts map[string]string, name string) string {
		if value, ok := facts[name]; ok {
			return value
		}
		return "absent"
	}
	var found []string
	shortFirst := func(a, b string) int { return cmp.Or(len(a)-len(b), cmp.Compare(a, b)) } // flags before details
	for _, name := range slices.SortedFunc(maps.Keys(all), shortFirst) {
		if was, now := describe(stored, name), describe(wanted, name); was != now {
			found = append(found, fmt.Sprintf("%s was %s and is now %s", name, was, now))
		}
	}
	if len(found) > shown {
		found = append(found[:shown], fmt.Sprintf("%d more", len(found)-shown))
	}
	return found
}
