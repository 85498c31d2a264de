// Package store writes and reads datasets: folders of shards with their manifest, receipts and
// card, and Arrow IPC streams.
//
// To write, an [Encoder] puts rows into a [Batch], column by column, and batches go to a
// [StreamWriter] or to a [Shard] of a [Folder]. Package datasets does all this for the commands.
// To read, use [Open] and [Read] for Parquet, and [ReadStream] for Arrow.
package store
