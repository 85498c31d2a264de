// Package shard writes datasets: folders of shards with their manifest, receipts and card, and
// Arrow IPC streams. An [Encoder] puts rows into a [Batch], column by column, and batches go to a
// [StreamWriter] or to a [Shard] of a [Folder].
package shard
