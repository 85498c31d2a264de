package synth

import (
	"cmp"

	"foxing/internal/cli"
	"foxing/recipe"
)

// stripFlags override a strip recipe.
type stripFlags struct {
	Tokenizer  string   `group:"Strips" placeholder:"PATH|HUB-NAME" help:"A tokenizer.json, or a model that has one (default: the recipe's)."`
	TextMask   *float64 `group:"Strips" placeholder:"F" help:"The share of tokens to mask (default: the recipe's; 0.25 in ptp)."`
	PatchWidth *int     `group:"Strips" placeholder:"16|32|64" help:"The width of a patch in pixels (default: the recipe's)."`
}

func (f stripFlags) apply(r *recipe.Recipe) error {
	style := r.Strip
	switch {
	case f == stripFlags{}:
		return nil
	case style == nil:
		return cli.Usagef("--tokenizer, --text-mask and --patch-width need a strip recipe, such as --recipe ptp")
	case style.Tokens == nil && (f.Tokenizer != "" || f.TextMask != nil):
		return cli.Usagef("the recipe %s has no tokens, so it takes no --tokenizer or --text-mask", r.Name)
	}
	style.PatchWidth = *cmp.Or(f.PatchWidth, &style.PatchWidth)
	if err := style.Validate(); err != nil {
		return cli.Usagef("--patch-width: %v", err)
	}
	if tokens := style.Tokens; tokens != nil {
		tokens.Tokenizer, tokens.Mask = cmp.Or(f.Tokenizer, tokens.Tokenizer), *cmp.Or(f.TextMask, &tokens.Mask)
		if err := tokens.Validate(); err != nil {
			return cli.Usagef("--text-mask: %v", err)
		}
	}
	return nil
}
