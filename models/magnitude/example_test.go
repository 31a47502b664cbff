package magnitude_test

import (
	"fmt"

	"cogpad/models/magnitude"
)

func Example() {
	code := magnitude.Thermometer(5)
	cosines, _ := magnitude.Similarity(code, []float64{1, 4})
	fmt.Println(code(4), cosines.At(0, 1))
	// Output: [1 1 1 1 0] 0.5
}
