package trainer

import (
	"context"
	"encoding/json"
	"os"

	"foxing/internal/cli"
	"foxing/trainer/search"
)

type embedCommand struct {
	Checkpoint string   `arg:"" help:"${checkpoint}"`
	Data       string   `required:"" placeholder:"DATASET" help:"The dataset folder or Parquet file."`
	Out        string   `short:"o" required:"" placeholder:"DIR" help:"The folder for the index."`
	Flags      useFlags `embed:""`
}

func (*embedCommand) Help() string {
	return `Running the same command again finishes an interrupted index.

Examples:

	trainer embed run --data crops --out index
	trainer embed facebook/vit-mae-base --data crops --out index`
}

func (c *embedCommand) Run(ctx context.Context) error {
	return search.Embed(ctx, search.EmbedOptions{Options: c.Flags.options(c.Checkpoint), Data: c.Data, Out: c.Out})
}

type searchCommand struct {
	Index      string   `arg:"" name:"dir" help:"The folder that trainer embed made."`
	Like       string   `xor:"query" required:"" placeholder:"IMAGE" help:"Find images like this crop, column or advert."`
	LikeIndex  *int64   `xor:"query" required:"" placeholder:"N" help:"Find images like the indexed row with this index."`
	Top        int      `default:"10" placeholder:"N" help:"How many hits (default: 10)."`
	Separate   bool     `help:"List overlapping crops as hits of their own."`
	Out        string   `short:"o" placeholder:"sheet.png" help:"Draw the hits in this picture too."`
	Checkpoint string   `placeholder:"CHECKPOINT" help:"The model that made the index, if it has moved."`
	Data       string   `placeholder:"DATASET" help:"The indexed dataset, if it has moved."`
	Flags      useFlags `embed:""`
}

func (*searchCommand) Help() string {
	return `The hits go to stdout as JSON lines, best first.

Examples:

	trainer search index --like advert.png --out hits.png
	trainer search index --like-index 20000007 --top 50`
}

func (c *searchCommand) Run(ctx context.Context) error {
	if c.Top < 1 {
		return cli.Usagef("--top is %d; it must be at least 1", c.Top)
	}
	options := search.QueryOptions{
		Options: c.Flags.options(c.Checkpoint), Index: c.Index, Data: c.Data, Like: c.Like, Top: c.Top, Separate: c.Separate, Sheet: c.Out,
	}
	if c.LikeIndex != nil {
		options.LikeIndex = *c.LikeIndex
	}
	hits, err := search.Query(ctx, options)
	encoder := json.NewEncoder(os.Stdout)
	encoder.SetEscapeHTML(false)
	for i := 0; i < len(hits) && err == nil; i++ {
		err = encoder.Encode(hits[i])
	}
	return err
}

type mapCommand struct {
	Index string `arg:"" name:"dir" help:"The folder that trainer embed or scans index made."`
	Out   string `short:"o" required:"" placeholder:"map.html" help:"The page to write."`
	Count int    `default:"1000" placeholder:"N" help:"How many images or passages, picked at random (default: 1000; at most 5000)."`
	Seed  uint64 `placeholder:"N" help:"Seed of the choice and the layout."`
	Data  string `placeholder:"DATASET" help:"The indexed dataset, if it has moved."`
}

func (*mapCommand) Help() string {
	return `Examples:

	trainer map index --out map.html`
}

func (c *mapCommand) Run(ctx context.Context) error {
	return search.Map(ctx, search.MapOptions{Index: c.Index, Data: c.Data, Count: c.Count, Seed: c.Seed, Out: c.Out})
}
