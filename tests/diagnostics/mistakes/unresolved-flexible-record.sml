structure Staff =
struct
  fun label person =
    "Name: " ^ #name person

  val heading = "Staff list"
end

val () = print (Staff.heading ^ "\n")
