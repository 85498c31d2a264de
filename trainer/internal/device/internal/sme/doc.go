// Package sme turns off GoMLX's kernels for Arm's matrix extension where they would give wrong
// results: they take its vectors to have 512 bits.
//
// GoMLX reads its setting as it is initialised. This package comes first because Go initialises in
// the order of import paths, for as long as it imports nothing that GoMLX does not.
package sme
