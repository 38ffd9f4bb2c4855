package dev.freshet.demo;

record Product(long id, String name, int price) {}
