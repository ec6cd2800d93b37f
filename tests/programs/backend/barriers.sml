(* Young values stored into old refs, static refs, short arrays and arrays long enough to have cards. *)
val cell = ref [0]
val short = Array.array (4, [0])
val long = Array.array (200000, (0, [0]))
val cells = Vector.tabulate (3, fn i => ref [i])
val () = MLton.GC.collect ()

fun churn 0 = 0
  | churn k = length (List.tabulate (50, fn i => i)) + churn (k - 1)

fun round k =
  ( cell := k :: !cell
  ; cell := k :: !cell
  ; Array.update (short, k mod 4, [k, k])
  ; Array.update (long, 199999, (k, [k]))
  ; Array.update (long, k * 1021, (k, [k, 1]))
  ; Vector.sub (cells, k mod 3) := [k, 2]
  ; ArraySlice.copy {src = ArraySlice.slice (long, k * 1021, SOME 1), dst = long, di = 150000 + 64 * k}
  ; ignore (churn 20) )

val () = List.app round (List.tabulate (100, fn k => k))
val sum = foldl op+ 0
val totals =
  [ sum (!cell)
  , Array.foldl (fn (xs, total) => total + sum xs) 0 short
  , Array.foldl (fn ((k, xs), total) => total + k + sum xs) 0 long
  , Vector.foldl (fn (r, total) => total + sum (!r)) 0 cells ]
val () = print (String.concatWith " " (map Int.toString totals) ^ "\n")
