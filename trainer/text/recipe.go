package text

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"foxing/internal/files"
	"foxing/internal/hub"
)

// The files in which sentence-transformers says what it does around the network.
const (
	modulesName  = "modules.json"
	settingsName = "sentence_bert_config.json"
	promptsName  = "config_sentence_transformers.json"
	poolingName  = "1_Pooling/config.json"
)

var recipeFiles = []hub.File{hub.Decisive(modulesName), hub.Decisive(settingsName), hub.Decisive(promptsName), hub.Decisive(poolingName)}

// recipe is how a text becomes a vector.
type recipe struct {
	limit                      int // in tokens
	lowercase                  bool
	firstToken                 bool // its state is the vector, and not the mean of all
	queryPrompt, passagePrompt string
}

// readRecipe gives a model without those files the mean of its states, as sentence-transformers does.
func readRecipe(folder string, maxTokens int) (recipe, error) {
	const fewestTokens = 8
	var modules []struct{ Type string }
	var pooling map[string]any
	var prompts struct{ Prompts map[string]string }
	var settings struct {
		Limit     int  `json:"max_seq_length"`
		Lowercase bool `json:"do_lower_case"`
	}
	for name, value := range map[string]any{modulesName: &modules, settingsName: &settings, promptsName: &prompts, poolingName: &pooling} {
		if err := files.ReadJSON(filepath.Join(folder, name), value); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return recipe{}, err
		}
	}
	for _, module := range modules {
		kind := module.Type[strings.LastIndex(module.Type, ".")+1:]
		if !slices.Contains([]string{"Transformer", "Pooling", "Normalize"}, kind) {
			return recipe{}, fmt.Errorf("%s: the module %s is not supported", filepath.Join(folder, modulesName), kind)
		} else if kind == "Pooling" && pooling == nil {
			return recipe{}, fmt.Errorf("%s lacks %s", folder, poolingName)
		}
	}
	p := prompts.Prompts
	r := recipe{
		limit: max(min(cmp.Or(settings.Limit, maxTokens), maxTokens), fewestTokens), lowercase: settings.Lowercase,
		queryPrompt: p["query"], passagePrompt: cmp.Or(p["document"], p["passage"], p["corpus"]),
	}
	switch mode := poolingMode(pooling); {
	case pooling["include_prompt"] == false && r.queryPrompt+r.passagePrompt != "":
		return recipe{}, fmt.Errorf("%s: leaving the prompt out of the mean is not supported", filepath.Join(folder, poolingName))
	case mode == "cls", mode == "cls_token":
		r.firstToken = true
	case mode != "" && mode != "mean" && mode != "mean_tokens":
		return recipe{}, fmt.Errorf("%s: pooling by %s is not supported, only by the mean or the first token", filepath.Join(folder, poolingName), mode)
	}
	return r, nil
}

// poolingMode reads the name of the mode, or in older files the switches for each.
func poolingMode(pooling map[string]any) string {
	if mode, named := pooling["pooling_mode"]; named {
		return strings.Trim(fmt.Sprint(mode), "[]")
	}
	var modes []string
	for key, value := range pooling {
		if mode, isMode := strings.CutPrefix(key, "pooling_mode_"); isMode && value == true {
			modes = append(modes, mode)
		}
	}
	slices.Sort(modes)
	return strings.Join(modes, " and ")
}
