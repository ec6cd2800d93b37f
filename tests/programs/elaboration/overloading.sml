(* A use anywhere in the same run of declarations settles an operator or a literal. *)
fun double x = x + x
val byte = 0w200
val () = print (Real.toString (double 1.25) ^ " " ^ Word8.toString (byte + 0w100) ^ "\n");

(* Otherwise it takes its default. *)
fun triple x = 3 * x
fun less (a, b) = a < b;
val () = print ((Int.toString (triple 1000000000) handle Overflow => "overflow") ^ "\n")
val () = print (Bool.toString (less (1, 2)) ^ "\n")

val big : IntInf.int = 100000000000000000000 div 7
val () = print (IntInf.toString (abs (~big)) ^ "\n")
val () = print (Bool.toString ("a" < "b" andalso #"b" >= #"a" andalso op <> ([1], [2])) ^ "\n")

(* A signature's `where type` keeps a type overloaded. *)
structure Small :> sig eqtype t val one : t end where type t = Int8.int = struct type t = Int8.int val one : t = 1 end
val () = print ((Int8.toString (Small.one + 127) handle Overflow => "overflow") ^ "\n")
