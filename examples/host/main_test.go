package main

func Example() {
	main()
	// Output:
	// 16
	// line 1, column 5: undefined: pairs
	//     len(pairs)
	//         ^
}
