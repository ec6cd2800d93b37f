structure Light = struct datatype colour = Red | Green end
fun mayGo Light.Red = false
  | mayGo Green = true
val first = hd [] handle Emtpy => 0
fun orZero (SOME n) = n
  | orZero None = 0
(* A capitalised variable that is used is only a matter of style. *)
fun keep (SOME n) = SOME n
  | keep None = None
