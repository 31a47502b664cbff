package main

import "fmt"

func main() {
	for i := range 4 {
		switch i {
		case 0:
			fallthrough
		case 1:
			fallthrough
		default:
		case 3:
			fmt.Println("three")
		}
	first:
	second:
		if i++; i < 2 {
			goto first
		} else if i < 3 {
			goto second
		}
		fmt.Println(i)
	}
}
