package text

import (
	"cmp"
	"context"
	"io"
	"strings"

	"github.com/gomlx/gomlx/core/graph"

	"foxing/internal/hub"
	"foxing/trainer/internal/checkpoint"
	"foxing/trainer/internal/model"
	"foxing/trainer/internal/tokens"
)

// EmbeddingModel is the default for search: English, 90 MB, and quick on a CPU.
const EmbeddingModel = "sentence-transformers/all-MiniLM-L6-v2"

// Embedder turns texts into vectors of length 1, as sentence-transformers does. It is safe for concurrent use.
type Embedder struct {
	network
	recipe recipe
	width  int
}

// OpenEmbedder loads a model from a folder or the hub, or for "" the default. A download shows its
// progress on the log, which may be nil.
func OpenEmbedder(ctx context.Context, name string, log io.Writer) (*Embedder, error) {
	name = cmp.Or(name, EmbeddingModel)
	stored, folder, err := checkpoint.OpenText(hub.Showing(ctx, log), name, recipeFiles...)
	if err != nil {
		return nil, err
	}
	defer stored.Close()
	e := &Embedder{width: stored.Config.Width}
	e.recipe, err = readRecipe(folder, stored.Config.MaxTokens())
	if err != nil {
		return nil, err
	}
	e.framer = tokens.Framer{Tokenizer: stored.Tokenizer, Limit: e.recipe.limit}
	if err := e.load(name, stored, model.Head{Kind: model.Embeddings}, e.pool, e.recipe); err != nil {
		return nil, err
	}
	return e, nil
}

func (e *Embedder) pool(states, lengths *model.Node) *model.Node {
	if e.recipe.firstToken {
		lengths = graph.OnesLike(lengths)
	}
	sum := graph.ReduceSum(graph.Mul(states, graph.InsertAxes(model.Attended(lengths, states.Shape().Dim(1)), -1)), 1)
	return graph.L2Normalize(sum, 1)
}

// Width is the number of values in a vector.
func (e *Embedder) Width() int { return e.width }

// Passages returns the vector of each text that is to be found. A text is cut at the model's limit.
func (e *Embedder) Passages(ctx context.Context, texts []string) ([][]float32, error) {
	return e.embed(ctx, e.recipe.passagePrompt, texts)
}

// Query returns the vector of a text to search with. Some models treat it otherwise than a passage.
func (e *Embedder) Query(ctx context.Context, text string) ([]float32, error) {
	vectors, err := e.embed(ctx, e.recipe.queryPrompt, []string{text})
	if err != nil {
		return nil, err
	}
	return vectors[0], nil
}

func (e *Embedder) embed(ctx context.Context, prompt string, texts []string) ([][]float32, error) {
	sequences := make([]tokens.Sequence, len(texts))
	for i, text := range texts {
		if text = strings.TrimSpace(prompt + text); e.recipe.lowercase {
			text = strings.ToLower(text)
		}
		sequences[i] = e.framer.Single(text)
	}
	return e.run(ctx, sequences)
}
