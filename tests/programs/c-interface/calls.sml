(* Every kind of argument and result, C's variables, and calls through pointers. *)
fun line words = print (String.concatWith " " words ^ "\n")
structure P = MLton.Pointer

val negate8 = _import "negate8" pure : Int8.int -> Int8.int;
val swap16 = _import "swap16" : Word16.word -> Word16.word;
val widen = _import "widen" : Int8.int * Word8.word * Int16.int * Word16.word -> Int64.int;
val nonzero = _import "nonzero" : int -> bool;
val choose = _import "choose" public : bool * int * int -> int;
val nextChar = _import "next_char" cdecl : char -> char;
val halve = _import "halve" : Real32.real -> Real32.real;
val () = line [Int8.toString (negate8 100), Word16.toString (swap16 0wx12F4), Int64.toString (widen (~3, 0w200, ~5, 0w60000)),
               Bool.toString (nonzero 256), Int.toString (choose (false, 1, 2)), str (nextChar #"a"), Real32.toString (halve 3.0)]

val weigh = _import "weigh" : int * real * Int64.int * Real32.real * Int8.int * real * Word8.word * real * int * real
                              * int * real * Int16.int * real * Int64.int * real * Real32.real * int * real -> real;
val () = line [Real.toString (weigh (1, 2.0, 3, 4.0, ~5, 6.0, 0w207, 8.0, 9, 10.0, 11, 12.0, ~13, 14.0, 15, 16.0, 17.0, 18, 19.5))]

val scale = _import "scale" : real array * int * int vector -> unit;
val reals = Array.fromList [1.5, 2.5, 3.5]
val () = (scale (reals, 2, Vector.fromList [2, ~4]); line (Array.foldr (fn (x, rest) => Real.toString x :: rest) [] reals))

val step = _import "step" : int ref * real ref * char ref * bool ref -> unit;
val cells as (counter, total, letter, flag) = (ref 0, ref 0.0, ref #"x", ref false)
val () = while !counter < 3 do step cells
val () = line [Int.toString (!counter), Real.toString (!total), str (!letter), Bool.toString (!flag)]

val countTrue = _import "count_true" : bool array * int -> int;
val strlen = _import "strlen" : string -> Word64.word;
val sameObject = _import "same_object" : int array -> int array;
val numbers = Array.array (2, 7)
val () = Array.update (sameObject numbers, 1, 8)
val () = line [Int.toString (countTrue (Array.tabulate (10, fn i => i mod 3 = 0), 10)), Word64.toString (strlen "four\000more"),
               Int.toString (Array.sub (numbers, 1))]

(* Truth values that C can see are stored wider, which nothing else may notice. *)
val countInVector = _import "count_true" : bool vector * int -> int;
val truths = Vector.tabulate (9, fn i => i > 4)
val () = case flag of ref true => flag := (truths = Vector.map (fn b => b) truths andalso truths <> Vector.update (truths, 8, false))
                    | ref false => ()
val () = line [Int.toString (countInVector (truths, 9)), Bool.toString (!flag)]

(* Abstract types are passed as what they hide. *)
structure Level :> sig type t val high : t val show : t -> string end = struct type t = int val high = 21 val show = Int.toString end
val (getLevel, setLevel) = _symbol "level" : (unit -> Level.t) * (Level.t -> unit);
val twiceLevel = _import "twice_level" : unit -> int;
val () = line [Level.show (getLevel ()), (setLevel Level.high; Int.toString (twiceLevel ()))]

val (_, setFromSml) = _symbol "from_sml" alloc : (unit -> Int64.int) * (Int64.int -> unit);
val readFromSml = _import "read_from_sml" : unit -> Int64.int;
val () = (setFromSml 5000000000; line [Int64.toString (readFromSml ())])

val (getReal, setReal) = _symbol * : P.t -> (unit -> real) * (real -> unit); (_address "ratio" : P.t;)
val table = _address "table" : P.t;
val () = (setReal (getReal () * 3.0); line [Real.toString (getReal ()), Int16.toString (P.getInt16 (table, 1))])

val getAdder = _import "get_adder" : unit -> P.t;
val callBinary = _import * : P.t -> int * int -> int;
val callReal = _import * : P.t -> real -> real;
val () = line [Int.toString (callBinary (getAdder ()) (40, 2)), Real.toString (callReal (_address "cbrt" external : P.t;) 8.0)]
