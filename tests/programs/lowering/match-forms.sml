(* Each kind of test in a match, with rows that overlap and fall through. *)
fun say s = print (s ^ "\n")

fun word "" = 0 | word "a" = 1 | word "b" = 2 | word "ab" = 3 | word "ac" = 4 | word "abcdefghijk" = 5 | word _ = 6
val () = say (concat (map (Int.toString o word) ["", "a", "b", "c", "ab", "ac", "bb", "abcdefghijk", "abcdefghijz"]))

fun big (0 : IntInf.int) = "zero" | big ~1 = "minus" | big 123456789012345678901234567890 = "large" | big _ = "other"
val () = say (String.concatWith " " (map big [0, ~1, 123456789012345678901234567890, 123456789012345678901234567891]))

fun shape ([], _) = "a" | shape (_, ref 0) = "b" | shape ([x], ref y) = if x = y then "c" else "d"
  | shape (all as [_, _], _) = Int.toString (length all) | shape (_ :: _ :: 3 :: _, _) = "e" | shape _ = "f"
val () = say (concat (map shape [([], ref 0), ([1], ref 0), ([1], ref 1), ([1], ref 2), ([1, 2], ref 1), ([1, 2, 3], ref 1), ([1, 2, 4], ref 1)]))

fun fresh () = let exception E of int in (E, fn E 0 => "mine, zero" | E _ => "mine" | Fail s => s | _ => "another's") end
val ((make, mine), (other, _)) = (fresh (), fresh ())
val () = app (say o mine) [make 0, make 1, other 0, Fail "failure"]

datatype t = Pair of int * int | Wide of {a : int, b : int, c : int, d : int, e : int} | Unit of unit
fun whole (Pair (p as (0, _))) = #2 p | whole (Pair p) = #1 p | whole (Wide {e, ...}) = e | whole (Unit ()) = 9
val () = say (concat (map (Int.toString o whole) [Pair (0, 1), Pair (2, 3), Wide {e = 5, d = 4, c = 3, b = 2, a = 1}, Unit ()]))
