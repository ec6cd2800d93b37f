(* Free variables as parameters, in a record, through nested recursion, and bound again by a top-level loop. *)
fun say n = print (Int.toString n ^ "\n")
val zero = length (CommandLine.arguments ())

fun many (a, b, c, d, e, f, g) =
   let
      fun sum 0 = a + b + c + d + e + f + g
        | sum n = 1 + sum (n - 1)
      fun outer 0 = sum 1
        | outer n =
             let fun inner 0 = outer (n - 1) + a
                   | inner m = inner (m - 1) + n
             in inner 2
             end
   in
      [sum, outer, fn n => sum n - outer n]
   end
val () = app (fn f => say (f 3)) (many (zero + 1, zero + 2, zero + 3, zero + 4, zero + 5, zero + 6, zero + 7))

val saved : (unit -> int) list ref = ref []
val counter = ref zero
val () =
   while !counter < 3 do
      let val mine = !counter * 10
      in saved := (fn () => mine) :: !saved; counter := !counter + 1
      end
val () = app (fn f => say (f ())) (!saved)

fun staged a = (say a; fn b => fn c => a + b + c)
fun curried a b c = a * b + c
val (half, most) = (staged 1, curried (zero + 2) 3)
val () = app say [half 2 3, half 4 5, most 1, most 2]
