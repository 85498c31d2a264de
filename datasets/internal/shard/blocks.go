package shard

// blockSize is a whole number of any device's sectors, and the usual stripe of a cluster's file system.
const blockSize = 1 << 20

// A block is large enough for Go to start it on a memory page, as writing around the cache requires.
type block [blockSize]byte

// spareBlocks has room for those of two open files. A sync.Pool would drop them at each garbage
// collection, and a long run would then need more memory than a short one.
var spareBlocks = make(chan *block, 2*(groupBytes/blockSize+3))

func newBlock() *block {
	select {
	case b := <-spareBlocks:
		return b
	default:
		return new(block)
	}
}

func (b *block) release() {
	select {
	case spareBlocks <- b:
	default:
	}
}

// chain holds bytes in blocks, so that it grows without copying and leaves no garbage.
type chain struct {
	blocks []*block
	size   int
}

func (c *chain) add(data []byte) {
	for len(data) > 0 {
		if c.size%blockSize == 0 {
			c.blocks = append(c.blocks, newBlock())
		}
		n := copy(c.blocks[len(c.blocks)-1][c.size%blockSize:], data)
		c.size, data = c.size+n, data[n:]
	}
}

// moveTo writes the bytes and empties the chain.
func (c *chain) moveTo(file *draft) error {
	blocks, size := c.blocks, c.size
	*c = chain{}
	for i, b := range blocks {
		if _, err := file.Write(b[:min(size-i*blockSize, blockSize)]); err != nil {
			return err
		}
		b.release()
	}
	return nil
}
