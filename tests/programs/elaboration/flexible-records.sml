(* A function over a flexible record is polymorphic in its fields' types, known or not. *)
local
  fun first r = #a r
  fun viaOther r = first r
  fun same (r as {a, ...}) = r = r andalso a = a
in
  val one = first {a = 1, b = "unused"}
  val two = viaOther {a = "two", b = 2.0}
  val yes = same {a = (), c = [3]}
end
val () = print (Int.toString one ^ " " ^ two ^ " " ^ Bool.toString yes ^ "\n")

(* A later declaration of the same run may tell the labels. *)
fun second pair = #2 pair
val () = print (second (0, "later\n"))

(* Labels are ordered by number, then by name. *)
val ten = (1, 2, 3, 4, 5, 6, 7, 8, 9, 10)
val {10 = last, 2 = early, ...} = ten
val () = print (Int.toString (last + early) ^ "\n")
val () = print (Bool.toString ({2 = "b", 1 = "a"} = ("a", "b")) ^ "\n")
