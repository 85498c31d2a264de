// Package chance gives every sample, and every use of chance within it, a random stream of its
// own, so that a sample depends on nothing but its seed and index.
package chance

import "math/rand/v2"

// Stream returns the generator for one purpose within one sample.
func Stream(seed uint64, index int64, purpose string) *rand.Rand {
	source := Source(seed, index, purpose)
	return rand.New(&source)
}

// Source returns the state behind [Stream], for hot paths that reuse one generator.
func Source(seed uint64, index int64, purpose string) rand.PCG {
	high := mix(mix(seed) ^ Hash(purpose))
	return *rand.NewPCG(high, mix(high+mix(uint64(index))))
}

// Hash maps a name to 64 evenly spread bits. Splits are cut by it, so it must never change.
func Hash(name string) uint64 {
	hash := uint64(14695981039346656037) // FNV-1a
	for i := range len(name) {
		hash = (hash ^ uint64(name[i])) * 1099511628211
	}
	return mix(hash)
}

// Fraction maps a name to a number from 0 up to 1, for holding out a stable share of inputs.
func Fraction(name string) float64 {
	return float64(Hash(name)>>11) / (1 << 53)
}

// Between draws an integer, both ends included.
func Between(r *rand.Rand, low, high int) int {
	return low + r.IntN(high-low+1)
}

// Uniform draws a real number from low up to high.
func Uniform(r *rand.Rand, low, high float64) float64 {
	// The conversion stops arm64 from fusing the two operations, which would round differently.
	return low + float64((high-low)*r.Float64())
}

// mix is one step of SplitMix64: neighbouring inputs give unrelated outputs.
func mix(x uint64) uint64 {
	x += 0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}
