(* A function of the C library needs only its name and type. *)
val hypot = _import "hypot" pure : real * real -> real;

(* An array is passed as the address of its elements. *)
val digitSums = _import "digit_sums" : Int32.int array * Int32.int -> unit;

(* A C function that may call an exported one is `reentrant`. *)
val sortedDigits = _import "sorted_digits" reentrant : Int32.int -> Int32.int;
val setOrder = _export "goes_before" : (Int32.int * Int32.int -> bool) -> unit;

fun say (line : string) : unit = print (line ^ "\n")

val () = say ("hypot (3, 4) = " ^ Real.toString (hypot (3.0, 4.0)))

val numbers = Array.fromList [7, 42, 1997]
val () = digitSums (numbers, 3)
val () = say ("digit sums:" ^ Array.foldl (fn (n, line) => line ^ " " ^ Int32.toString n) "" numbers)

val () = setOrder op<
val () = say ("rising: " ^ Int32.toString (sortedDigits 31415926))
val () = setOrder op>
val () = say ("falling: " ^ Int32.toString (sortedDigits 31415926))
