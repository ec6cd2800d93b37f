(* Frames that exist on some paths only, handlers shared by calls in a row, and values kept across recursive callees. *)
exception Stop of int

fun depth k = if k = 0 then 0 else 1 + depth (k - 1)
fun isEven k = k = 0 orelse not (isOdd k) and isOdd k = k <> 0 andalso (isEven (k - 1) orelse depth 0 > 0)
fun fail k = if k mod 3 = 0 then raise Stop (depth k) else if k mod 7 = 0 then raise Fail "seven" else depth k

fun guarded (k, keep) =
  (fail k + fail (k + 1) + (fail (k + 3) handle Fail _ => length keep))
  handle Stop at => at + length keep

fun sometimes (k, x : real, w : word) =
  case k mod 6 of
    0 => k
  | 1 => depth k + floor x
  | 2 => (if isEven k then Word.toInt w else 0) + floor (x * real (depth k))
  | 3 => guarded (k + 1, [k, k])
  | 4 => (guarded (k + 3, List.tabulate (k, fn i => i)) handle Fail s => size s)
  | _ => k * 1000000000 handle Overflow => guarded (k + 1, [])

val () =
  List.app (fn k => print (Int.toString (sometimes (k, real k / 2.0, Word.fromInt k) handle Fail _ => ~1) ^ " "))
    (List.tabulate (48, fn k => k))
val () = print "\n"
