// Package store reads datasets: folders of shards with their [Manifest], and Arrow IPC streams.
// Use [Open] and [Read] for Parquet, [ReadStream] for Arrow, and [ReadLoose] for the other formats.
// Package datasets writes them.
package store
