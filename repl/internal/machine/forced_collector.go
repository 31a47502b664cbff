//go:build collect

package machine

import "runtime"

// With the build tag collect, the collector never rests, so that tests soon meet any pointer that it cannot see.
func init() {
	go func() {
		for {
			runtime.GC()
		}
	}()
}
