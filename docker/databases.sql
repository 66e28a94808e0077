create database store;
create database warehouse;
