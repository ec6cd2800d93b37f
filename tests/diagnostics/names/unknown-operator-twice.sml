(* An argument is looked up before its function, so the message is about the second use. *)
val twice = +-- 1 +-- 2
