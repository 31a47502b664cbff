package magnitude

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// PlaceValue writes a whole number as decimal digits, each in its own code,
// side by side. Give one code for each place, the highest first; each must
// represent the digit 0, as Thermometer does and any Line from 0.
//
//	digit := magnitude.Thermometer(9)
//	twoDigits := magnitude.PlaceValue(digit, magnitude.Scaled(digit, 0.3))
func PlaceValue(places ...Encoding) Encoding {
	const maxPlaces = 15 // beyond this a float64 drops digits
	if len(places) < 2 || len(places) > maxPlaces {
		panic(fmt.Errorf("a place-value code needs a code for each of 2 to %d places, as in PlaceValue(tens, units); "+
			"got %d", maxPlaces, len(places)))
	}
	places = slices.Clone(places)
	limit := math.Pow10(len(places))
	return func(n float64) []float64 {
		if !(n >= 0 && n < limit) || n != math.Trunc(n) {
			refuse("this place-value code cannot represent %v: it holds the whole numbers 0 to %.0f", n, limit-1)
		}
		var units []float64
		for i, code := range places {
			digit := int64(n) / int64(math.Pow10(len(places)-1-i)) % 10
			part, err := Encode(code, float64(digit))
			if err != nil {
				refuse("digit %d of %v: %w", i+1, n, err)
			}
			units = append(units, part...)
		}
		return units
	}
}

// Scaled multiplies every unit of a code by factor.
func Scaled(code Encoding, factor float64) Encoding {
	return func(n float64) []float64 {
		units := unitsOf(code, n)
		floats.Scale(factor, units)
		return units
	}
}

// Joined sets codes side by side, as for a number held both whole and by digits.
func Joined(codes ...Encoding) Encoding {
	codes = slices.Clone(codes)
	return func(n float64) []float64 {
		var units []float64
		for _, code := range codes {
			units = append(units, unitsOf(code, n)...)
		}
		return units
	}
}

// unitsOf passes on the refusal of a code inside another.
func unitsOf(code Encoding, n float64) []float64 {
	units, err := Encode(code, n)
	if err != nil {
		panic(refusal{err})
	}
	return units
}
